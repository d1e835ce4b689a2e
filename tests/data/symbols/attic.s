// For AArch64: a leaf, a frame whose return address is signed, one without a table, a stub, and
// the code to which the kernel makes a signal handler return.
        .text
        .macro function name
        .globl \name
        .protected \name
        .type \name, %function
\name:
        .endm

        function leaf
        .cfi_startproc
        nop
        ret
        .cfi_endproc

        function signer
        .cfi_startproc
        hint #25
        .cfi_negate_ra_state
        stp x29, x30, [sp, #-32]!
        .cfi_def_cfa_offset 32
        .cfi_offset x29, -32
        .cfi_offset x30, -24
        mov x29, sp
        bl leaf
        nop
        .cfi_endproc

        function tableless
        stp x29, x30, [sp, #-48]!
        mov x29, sp
        bl signer
        nop

        function framed
        .cfi_startproc
        stp x29, x30, [sp, #-64]!
        .cfi_def_cfa_offset 64
        .cfi_offset x29, -64
        .cfi_offset x30, -56
        mov x29, sp
        bl tableless
        bl elsewhere
        bl further
        .cfi_endproc

        function outermost
        .cfi_startproc
        .cfi_undefined x30
        bl framed
        nop
        .cfi_endproc

        nop
        function signal_return
        mov x8, #139
        svc #0
