//! Loading GDAL only when it is needed.
//!
//! Binding GDAL and the hundred libraries behind it takes 60 ms and 30 MB, which is more than most calls on shapefiles
//! and SRTM tiles need in all. ELF cannot put that off, so each function of GDAL gets a stand-in of the same name, and
//! the linker leaves the library out. A stand-in looks its function up on the first call, and from then on jumps to it.

#![allow(unsafe_code, reason = "GDAL calls")]

use std::arch::global_asm;
use std::ffi::{CStr, c_char, c_void};
use std::sync::LazyLock;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

static GDAL: LazyLock<Result<Library, libloading::Error>> = LazyLock::new(|| {
    // SAFETY: this is the library that the bindings were chosen for. It is never unloaded.
    unsafe { Library::open(Some(env!("GDAL_SONAME")), RTLD_LAZY | RTLD_GLOBAL) }
});

/// Loads GDAL, unless that has been done.
pub(crate) fn load() -> Result<(), &'static libloading::Error> {
    GDAL.as_ref().map(drop)
}

/// The address of the function `name`. This crate calls [`load`] first, so only a broken GDAL lacks one.
unsafe extern "C" fn look_up(name: *const c_char) -> *mut c_void {
    // SAFETY: a stand-in passes its own name, which is terminated.
    let name = unsafe { CStr::from_ptr(name) };
    let library = GDAL.as_ref().unwrap_or_else(|fault| panic!("{name:?}: {fault}"));
    // SAFETY: the address is not used as any type here.
    let symbol = unsafe { library.get::<*mut c_void>(name.to_bytes_with_nul()) };
    symbol.unwrap_or_else(|fault| panic!("{fault}")).into_raw()
}

// No argument travels in r10 or r11. They take the function's slot and name to `gdal_bind`, which leaves every other
// register and the stack as the caller set them. The stand-ins are hidden, so GDAL's own calls do not come here.
global_asm!(
    r#"
    .pushsection .text.gdal_bind, "ax", @progbits
    .Lgdal_bind:
        .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r10
        push %\register
        .endr
        sub $136, %rsp
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        movaps %xmm\number, 16 * \number(%rsp)
        .endr
        mov %r11, %rdi
        call {look_up}
        mov %rax, %r11
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        movaps 16 * \number(%rsp), %xmm\number
        .endr
        add $136, %rsp
        .irp register, r10, r9, r8, rcx, rdx, rsi, rdi, rax
        pop %\register
        .endr
        mov %r11, (%r10)
        jmp *%r11
    .popsection

    .macro gdal_stand_in name
    .pushsection .bss.gdal.\name, "aw", @nobits
        .balign 8
    .Lslot_\name: .zero 8
    .popsection
    .pushsection .text.gdal.\name, "ax", @progbits
        .globl \name
        .hidden \name
        .type \name, @function
    \name:
        mov .Lslot_\name(%rip), %r11
        test %r11, %r11
        jz .Lunbound_\name
        jmp *%r11
    .Lunbound_\name:
        lea .Lslot_\name(%rip), %r10
        lea .Lname_\name(%rip), %r11
        jmp .Lgdal_bind
    .Lname_\name: .asciz "\name"
    .popsection
    .endm
    "#,
    include_str!(concat!(env!("OUT_DIR"), "/stand_ins.s")),
    ".purgem gdal_stand_in",
    look_up = sym look_up,
    options(att_syntax),
);
