//! The calls on vector data that the gdal crate does not wrap.

#![allow(unsafe_code, reason = "GDAL calls")]

use std::ffi::CStr;
use std::ptr::null_mut;

use gdal::Dataset;
use gdal::cpl::CslStringList;
use gdal::errors::GdalError;
use gdal::vector::{Feature, Layer, LayerAccess};
use tg_core::text;

/// Makes features give their arcs as runs of straight segments.
pub(crate) fn straighten_curves() {
    // SAFETY: sets a flag.
    unsafe { gdal_sys::OGRSetNonLinearGeometriesEnabledFlag(0) }
}

/// The next feature of `layer`. Unlike the crate's iterator, this does not first make a server count them all.
pub(crate) fn next_in_layer<'a>(layer: &'a Layer) -> Option<Feature<'a>> {
    // SAFETY: the handle lives as long as `layer`, and the caller owns the feature that GDAL returns.
    unsafe {
        let feature = gdal_sys::OGR_L_GetNextFeature(layer.c_layer());
        (!feature.is_null()).then(|| Feature::from_c_feature(layer.defn(), feature))
    }
}

/// The next feature of `dataset` that is in one of `layers`, with the position of that layer.
pub(crate) fn next_in_dataset<'a>(dataset: &Dataset, layers: &'a [Layer]) -> Option<(usize, Feature<'a>)> {
    loop {
        // SAFETY: the handles live as long as their wrappers, and each feature is wrapped or destroyed once.
        unsafe {
            let mut owner = null_mut();
            let feature =
                gdal_sys::GDALDatasetGetNextFeature(dataset.c_dataset(), &mut owner, null_mut(), None, null_mut());
            if feature.is_null() {
                return None;
            }
            match layers.iter().position(|layer| layer.c_layer() == owner) {
                Some(index) => return Some((index, Feature::from_c_feature(layers[index].defn(), feature))),
                None => gdal_sys::OGR_F_Destroy(feature),
            }
        }
    }
}

/// Takes [`next_in_dataset`] back to the start.
pub(crate) fn rewind(dataset: &Dataset) {
    // SAFETY: the handle lives as long as `dataset`.
    unsafe { gdal_sys::GDALDatasetResetReading(dataset.c_dataset()) }
}

/// Lets the driver skip these fields. One that cannot skip them reads them, which does no harm.
pub(crate) fn ignore_fields(layer: &Layer, names: impl Iterator<Item = String>) -> Result<(), GdalError> {
    let mut list = CslStringList::new();
    names.into_iter().try_for_each(|name| list.add_string(&name))?;
    // SAFETY: the list ends with a null pointer, and GDAL only reads it during the call.
    unsafe { gdal_sys::OGR_L_SetIgnoredFields(layer.c_layer(), list.as_ptr().cast()) };
    Ok(())
}

/// Appends a field as text, in whatever encoding it has. Returns whether it has a value.
pub(crate) fn push_field(feature: &Feature, field: usize, out: &mut String) -> bool {
    // SAFETY: GDAL checks the index, and its string lasts until the next call on the feature.
    unsafe {
        let is_set = gdal_sys::OGR_F_IsFieldSetAndNotNull(feature.c_feature(), field as i32) != 0;
        if is_set {
            let value = CStr::from_ptr(gdal_sys::OGR_F_GetFieldAsString(feature.c_feature(), field as i32));
            out.push_str(&text::decode(value.to_bytes()));
        }
        is_set
    }
}

/// Makes the fields of `from` that `layer` has the only feature of that layer.
pub(crate) fn store_alone(layer: &Layer, from: &Feature) -> Result<(), GdalError> {
    let copy = Feature::new(layer.defn())?;
    // SAFETY: both features are alive. The last argument forgives fields that the copy lacks.
    unsafe {
        gdal_sys::OGR_F_SetFrom(copy.c_feature(), from.c_feature(), 1);
        gdal_sys::OGR_F_SetFID(copy.c_feature(), 0);
    }
    layer.set_feature(copy)
}

/// The files that GDAL knows to be part of `dataset`.
pub(crate) fn file_list(dataset: &Dataset) -> Vec<String> {
    // SAFETY: GDAL returns a list of terminated strings, or null for none, and the caller frees it.
    unsafe {
        let list = gdal_sys::GDALGetFileList(dataset.c_dataset());
        let name = |index| CStr::from_ptr(gdal_sys::CSLGetField(list, index)).to_string_lossy().into_owned();
        let names = (0..gdal_sys::CSLCount(list)).map(name).collect();
        gdal_sys::CSLDestroy(list);
        names
    }
}

/// Starts a transaction, if the driver has them. Without one, a database commits each feature on its own.
pub(crate) fn start_transaction(dataset: &Dataset) -> bool {
    // SAFETY: the handle lives as long as `dataset`.
    unsafe {
        gdal_sys::GDALDatasetTestCapability(dataset.c_dataset(), c"Transactions".as_ptr()) != 0
            && gdal_sys::GDALDatasetStartTransaction(dataset.c_dataset(), 0) == gdal_sys::OGRErr::OGRERR_NONE
    }
}

/// Ends what [`start_transaction`] started.
pub(crate) fn commit(dataset: &Dataset) -> Result<(), GdalError> {
    // SAFETY: the handle lives as long as `dataset`.
    match unsafe { gdal_sys::GDALDatasetCommitTransaction(dataset.c_dataset()) } {
        gdal_sys::OGRErr::OGRERR_NONE => Ok(()),
        err => Err(GdalError::OgrError { err, method_name: "GDALDatasetCommitTransaction" }),
    }
}
