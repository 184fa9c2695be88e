//! Building many airports into a work folder, on all threads.

mod overlap;
mod pipeline;
mod site;
mod survey;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::report::Reporter;

use self::site::{Member, SiteError};
use self::survey::Surveyed;
use crate::apt_dat::{AptDat, Entry};
use crate::elevation::{Coverage, Remark};
use crate::model::Product;
use crate::output::{Ledger, Record, Store};
use crate::settings::Settings;

/// A site is small if it is so light that this many of its size make up one thread's share of the run.
const SMALL_SITES_PER_THREAD: usize = 200;

/// Larger models are written at once, so those that wait take little memory.
const MAX_WAITING_VERTICES: usize = 2000;

/// A product for each airport of a site.
type Made = Result<Vec<Product>, SiteError>;

/// What a run wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The ids of the airports, sorted.
    pub built: Vec<String>,
    /// Triangles, paint included.
    pub triangles: usize,
    /// Lights. A two-way light counts twice.
    pub lights: usize,
}

/// One airport that has been written.
struct Written<'a> {
    id: &'a str,
    record: Record,
    triangles: usize,
    lights: usize,
    elevation: Coverage,
    remark: Option<Remark>,
}

/// Builds the `chosen` airports of `file`, each replacing what it wrote before. One that fails is reported.
///
/// An airport of `file` that is in the work folder already is built again if its base overlaps, or overlapped, that
/// of a chosen one.
///
/// ```
/// use tg_airport::{AptDat, Selection, Settings};
/// # struct Stderr;
/// # impl tg_core::report::Reporter for Stderr {
/// #     fn warn(&self, message: &dyn std::fmt::Display) { eprintln!("{message}") }
/// #     fn fail(&self, message: &dyn std::fmt::Display) { panic!("{message}") }
/// # }
/// # let folder = tempfile::tempdir()?;
/// # let (apt_dat, work, reporter) = (folder.path().join("apt.dat"), folder.path().join("work"), Stderr);
/// std::fs::write(&apt_dat, "I\n1100\n17 0 0 0 XPAD Pad\n102 H1 12.06 10.06 0 20 20 1 0 0 0.25 0\n99\n")?;
///
/// let file = AptDat::read(&apt_dat)?;
/// let chosen = file.select(&Selection::default(), &reporter);
/// let summary = tg_airport::build(&file, &chosen, &Settings::new(&work), &reporter)?;
/// assert_eq!(summary.built, ["XPAD"]);
///
/// let model = work.join("AirportObj/e010n10/e010n12/XPAD.btg.gz");
/// assert!(model.exists());
/// tg_airport::remove(&work, "XPAD")?;
/// assert!(!model.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn build(
    file: &AptDat,
    chosen: &[Entry],
    settings: &Settings,
    reporter: &dyn Reporter,
) -> Result<Summary, FileError> {
    let store = Store::new(&settings.work);
    let mut airports = survey::chosen(chosen, settings, reporter);
    airports.extend(survey::neighbours(file, &airports, settings, &store)?);
    let mut sites = overlap::sites(airports);
    if sites.is_empty() {
        return Ok(Summary::default());
    }
    schedule(&mut sites);
    let earlier = store.amend_ledger(|ledger| announce(&sites, ledger))?;
    let elevation: Vec<_> = settings.elevation.iter().filter(|folder| folder.is_dir()).cloned().collect();
    let run = Run { settings, elevation, store, earlier, reporter };

    reporter.begin("airports", sites.iter().map(|site| site.len() as u64).sum());
    let written = pipeline::run(&sites, |site| run.make(site), is_light, |site, made| run.write_site(site, made));
    let mut written: Vec<_> = written.into_iter().flatten().collect();
    written.sort_by_key(|airport| airport.id);
    run.store
        .amend_ledger(|ledger| ledger.extend(written.iter().map(|done| (done.id.to_owned(), done.record.clone()))))?;
    warn_of_heights(&written, reporter);
    Ok(Summary {
        built: written.iter().map(|airport| airport.id.to_owned()).collect(),
        triangles: written.iter().map(|airport| airport.triangles).sum(),
        lights: written.iter().map(|airport| airport.lights).sum(),
    })
}

/// Removes what an airport wrote into a work folder.
///
/// Returns the ids of the airports whose bases overlapped its own. Each has a gap until it is built again.
pub fn remove(work: &Path, id: &str) -> Result<Vec<String>, FileError> {
    let store = Store::new(work);
    let Some(record) = store.ledger()?.remove(id) else { return Ok(Vec::new()) };
    store.remove(id, &record.buckets)?;
    store.amend_ledger(|ledger| ledger.remove(id))?;
    Ok(record.partners)
}

/// The large sites go first, so that no thread is left with one when the others are done. The rest go by id: the
/// smallest do little but make files, and would wait for the disk if they all came together.
fn schedule(sites: &mut [Vec<Surveyed>]) {
    let weight = |site: &Vec<Surveyed>| site.iter().map(|airport| airport.entry.rows().len()).sum::<usize>();
    let small = sites.iter().map(weight).sum::<usize>() / (SMALL_SITES_PER_THREAD * rayon::current_num_threads());
    sites.sort_by_cached_key(|site| (Reverse(weight(site).max(small)), site[0].entry.id()));
}

fn is_light(made: &Made) -> bool {
    made.iter().flatten().map(|product| product.model.vertices.len()).sum::<usize>() <= MAX_WAITING_VERTICES
}

fn partners(site: &[Surveyed], id: &str) -> Vec<String> {
    site.iter().map(|other| other.entry.id()).filter(|&other| other != id).map(str::to_owned).collect()
}

/// Records in the ledger every bucket that the sites may write. Returns their airports' earlier records.
fn announce(sites: &[Vec<Surveyed>], ledger: &mut Ledger) -> Ledger {
    let mut earlier = Ledger::new();
    for site in sites {
        for Surveyed { entry, extent, .. } in site {
            let record = ledger.entry(entry.id().to_owned()).or_default();
            earlier.insert(entry.id().to_owned(), record.clone());
            record.widen(Record { buckets: extent.buckets.clone(), partners: partners(site, entry.id()) });
        }
    }
    earlier
}

fn warn_of_heights(written: &[Written], reporter: &dyn Reporter) {
    for Written { id, elevation, remark, .. } in written {
        if let Some(remark) = remark {
            reporter.warn(&format_args!("airport {id}: {remark}"));
        }
        if let Coverage::Lacks(bucket) = elevation {
            reporter.warn(&format_args!(
                "airport {id}: its part in bucket {bucket} has no elevation grid, and is drawn towards its stated elevation"
            ));
        }
    }
    let mut missing = written.iter().filter(|airport| airport.elevation == Coverage::Nothing);
    if let Some(Written { id, .. }) = missing.next() {
        reporter.warn(&match missing.count() {
            0 => format!("airport {id} has no elevation grid, and lies at its stated elevation"),
            more => format!("airport {id} and {more} more have no elevation grid, and lie at their stated elevations"),
        });
    }
}

struct Run<'a> {
    settings: &'a Settings,
    /// The folders of grids that exist.
    elevation: Vec<PathBuf>,
    store: Store,
    earlier: Ledger,
    reporter: &'a dyn Reporter,
}

impl Run<'_> {
    fn make(&self, site: &[Surveyed]) -> Made {
        // They are read again, since the world's airports would not all fit in memory at once.
        let members = site.iter().filter_map(|Surveyed { entry, .. }| {
            let (airport, extent) = entry.read(&mut Vec::new()).ok()?;
            Some(Member { id: entry.id(), airport, extent })
        });
        site::build(&members.collect::<Vec<_>>(), &self.elevation, self.settings)
    }

    fn write_site<'a>(&self, site: &[Surveyed<'a>], made: Made) -> Vec<Written<'a>> {
        let mut written = Vec::new();
        match made {
            Err(error) => site.iter().for_each(|airport| self.reporter.fail(&airport.entry.say(&error))),
            Ok(products) => {
                for (Surveyed { entry, .. }, product) in site.iter().zip(products) {
                    match self.write(entry.id(), product, site) {
                        Ok(airport) => written.push(airport),
                        Err(error) => self.reporter.fail(&entry.say(error)),
                    }
                }
            }
        }
        self.reporter.advance(site.len() as u64);
        written
    }

    fn write<'a>(&self, id: &'a str, product: Product, site: &[Surveyed]) -> Result<Written<'a>, FileError> {
        let triangles = product.model.surfaces.iter().map(|surface| surface.triangles.len()).sum();
        let lights = product.model.lights.iter().map(|group| group.points.len()).sum();
        let (elevation, remark) = (product.elevation, product.remark);
        let earlier = self.earlier.get(id).map_or(&[][..], |record| &record.buckets);
        let buckets = self.store.replace(id, product, earlier, self.settings.date)?;
        let record = Record { buckets, partners: partners(site, id) };
        if triangles == 0 && !record.partners.is_empty() {
            self.reporter.warn(&format_args!(
                "airport {id}: all its ground is in the model of {}",
                record.partners.join(" or ")
            ));
        }
        let largest = site[0].entry.id();
        if id != largest && self.settings.overrides_of(id).shapes_surface() {
            self.reporter.warn(&format_args!(
                "airport {id}: it shares the surface of {largest}, so give its slope, height or flatness to that airport"
            ));
        }
        let shared =
            if record.partners.is_empty() { String::new() } else { format!(", with {}", record.partners.join(" ")) };
        self.reporter.debug(&format_args!("{id}: {triangles} triangles, {lights} lights{shared}"));
        Ok(Written { id, record, triangles, lights, elevation, remark })
    }
}
