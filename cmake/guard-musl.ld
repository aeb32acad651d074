/* The musl guard's layout. Each mapping costs the kernel several microseconds a process, so there
 * are two where the linker would make five: the file, and zeroed memory. The variables begin the
 * latter, and the workspace follows them on their page. */
ENTRY(_start)

PHDRS {
  constant PT_LOAD FILEHDR PHDRS FLAGS(5);
  variable PT_LOAD FLAGS(6);
  stack PT_GNU_STACK FLAGS(6);
}

SECTIONS {
  . = 0x400000 + SIZEOF_HEADERS;
  /* The kernel maps a file 64 KiB at a time, so what every call needs stands together: the
   * constants, then the C library and the functions that run most often. */
  .init : { KEEP(*(.init)) } :constant
  .fini : { KEEP(*(.fini)) }
  /* Nothing is relocated at run time. The only variable that does not start as zero is musl's
   * stack size for threads, which it changes only if the `stack` header above has a size. */
  .rodata : { *libc.a:default_attr.lo(.data .data.*) *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*) }
  .got : { *(.got .got.plt) }
  .text : {
    *crt*.o(.text .text.*)
    *libc.a:*(EXCLUDE_FILE(*malloc.lo *free.lo) .text.*)
    *(.text .text.startup.*)
    INCLUDE hot-functions.ld
    *(.text.*)
  }

  . = ALIGN(CONSTANT(MAXPAGESIZE));
  .data : { *(.data .data.*) } :variable
  .bss : { EXCLUDE_FILE(*malloc.lo) *(.bss .bss.*) *(COMMON) *(.bss .bss.*) } :variable

  /* The guard has no constructors, and nothing unwinds its stack. */
  /DISCARD/ : { *crtbegin*.o(.init_array .fini_array) *(.eh_frame .comment .note.* .debug_*) }
}
