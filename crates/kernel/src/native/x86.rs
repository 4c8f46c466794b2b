//! A plan as AVX2 machine code, and the call into it.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use super::plan::{Address, Instruction, Operand, Plan};
use crate::circuit::netlist::Op;

/// The 32-bit words in one of the vectors that the code uses.
pub const WORDS: usize = 8;
const MOST_SPILL_SLOTS: usize = 120;
/// Pointers run this far ahead, which brings twice as many vectors within a one-byte offset.
const BIAS: i32 = 128;
/// The registers of the three inputs' pointers, and of the spills': rdi, rsi, rdx and r9.
const INPUTS: [u8; 3] = [7, 6, 2];
const SPILLS: u8 = 9;

#[repr(align(32))]
struct Spills(
    #[expect(dead_code, reason = "machine code uses it")] [[u32; WORDS]; MOST_SPILL_SLOTS],
);

/// Code that steps vectors which lie `stride` words apart.
#[derive(Debug)]
pub struct Routine {
    _code: ExecutableBuffer,
    /// The address of the code.
    entry: usize,
    stride: usize,
}

impl Routine {
    /// `None` if the processor lacks AVX2, or the system does not let programs make code.
    pub fn new(plan: &Plan, stride: usize) -> Option<Self> {
        if !is_x86_feature_detected!("avx2") || plan.spill_slots > MOST_SPILL_SLOTS {
            return None;
        }
        let bytes = assemble(plan, (stride * size_of::<u32>()) as i32).finalize().ok()?;
        let mut buffer = MutableBuffer::new(bytes.len()).ok()?;
        buffer.set_len(bytes.len());
        buffer.copy_from_slice(&bytes);
        let code = buffer.make_exec().ok()?;
        Some(Self { entry: code.as_ptr().expose_provenance(), _code: code, stride })
    }

    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Fills `results` from `inputs`, which are two strides longer.
    #[inline(always)]
    pub fn run(&self, inputs: [&[u32]; 3], results: &mut [u32]) {
        let words = results.len() + 2 * self.stride;
        let inputs = [&inputs[0][..words], &inputs[1][..words], &inputs[2][..words]];
        let inputs = [inputs[0].as_ptr(), inputs[1].as_ptr(), inputs[2].as_ptr()];
        // SAFETY: the lengths have just been checked.
        unsafe { self.call(inputs, results.as_mut_ptr(), results.len(), self.stride) };
    }

    /// Replaces all but the last two strides of `rows`, in only the first `width` words of each.
    #[inline(always)]
    pub fn run_in_place(&self, rows: &mut [u32], width: usize) {
        let (results, start) = (rows.len().saturating_sub(2 * self.stride), rows.as_mut_ptr());
        // SAFETY: `rows` is two strides longer than the results, or there are none.
        unsafe { self.call([start; 3], start, results, width.min(self.stride)) };
    }

    /// The compiler would put a `vzeroupper` before an ordinary call. On Zen 2 that makes the code
    /// after it a fifth slower, in some builds and not in others.
    ///
    /// # Safety
    ///
    /// `results` must be valid for writing `words` words and, unless there are none, each input
    /// for reading two strides more. `width` must not exceed the stride.
    #[inline(always)]
    unsafe fn call(&self, inputs: [*const u32; 3], results: *mut u32, words: usize, width: usize) {
        let (count, mut spills) = (words >> self.stride.ilog2(), MaybeUninit::<Spills>::uninit());
        for part in 0..if count == 0 { 0 } else { width / WORDS } {
            let (at, [a, b, c]) = (part * WORDS, inputs);
            // SAFETY: `assemble` made the code, for these registers and a processor that `new` has
            // checked. It reads vectors 0 to `count + 1` of the inputs and writes the first `count`
            // results, which the caller vouches for; and it reads only spills that it has written.
            unsafe {
                std::arch::asm!(
                    "call {}", in(reg) self.entry,
                    in("rdi") a.add(at), in("rsi") b.add(at), in("rdx") c.add(at),
                    in("rcx") results.add(at), in("r8") count, in("r9") spills.as_mut_ptr(),
                    clobber_abi("sysv64")
                );
            }
        }
    }
}

/// The results' pointer is in rcx, and the number of them that are left in r8.
#[expect(clippy::useless_conversion, reason = "`dynasm!` converts every register")]
fn assemble(plan: &Plan, stride: i32) -> VecAssembler<X64Relocation> {
    let mut code = VecAssembler::new(0);
    let advance = |code: &mut VecAssembler<_>, by: i32| {
        dynasm!(code; .arch x64; add rdi, by; add rsi, by; add rdx, by; add rcx, by);
    };
    let locate = |address: Address| match address {
        Address::Input(input, vector) => (INPUTS[input], vector as i32 * stride - BIAS),
        Address::Spill(slot) => (SPILLS, (slot * size_of::<[u32; WORDS]>()) as i32),
    };
    let (round, done) = (code.new_dynamic_label(), code.new_dynamic_label());
    advance(&mut code, BIAS);
    dynasm!(code; .arch x64; =>round);
    for &instruction in &plan.instructions {
        macro_rules! logic {
            ($mnemonic:ident, $to:ident, $first:ident, $second:ident) => {
                match $second {
                    Operand::Register(second) => {
                        dynasm!(code; .arch x64; $mnemonic Ry($to), Ry($first), Ry(second))
                    }
                    Operand::Memory(address) => {
                        let (base, offset) = locate(address);
                        dynasm!(code; .arch x64; $mnemonic Ry($to), Ry($first), [Rq(base) + offset])
                    }
                }
            };
        }
        match instruction {
            Instruction::Clear(to) => dynasm!(code; .arch x64; vpxor Ry(to), Ry(to), Ry(to)),
            Instruction::Load(to, address) => {
                let (base, offset) = locate(address);
                dynasm!(code; .arch x64; vmovdqu Ry(to), [Rq(base) + offset]);
            }
            Instruction::Spill(slot, from) => {
                let (base, offset) = locate(Address::Spill(slot));
                dynasm!(code; .arch x64; vmovdqu [Rq(base) + offset], Ry(from));
            }
            // More of the processor's pipes can add than can shift.
            Instruction::ShiftUp(to, from) => {
                dynasm!(code; .arch x64; vpaddd Ry(to), Ry(from), Ry(from));
            }
            Instruction::ShiftDown(to, from) => {
                dynasm!(code; .arch x64; vpsrld Ry(to), Ry(from), 1)
            }
            Instruction::Logic(Op::And, to, first, second) => logic!(vpand, to, first, second),
            Instruction::Logic(Op::Or, to, first, second) => logic!(vpor, to, first, second),
            Instruction::Logic(Op::Xor, to, first, second) => logic!(vpxor, to, first, second),
            Instruction::Logic(Op::AndNot, to, first, second) => logic!(vpandn, to, first, second),
            Instruction::Output(number, from) => {
                let offset = number as i32 * stride - BIAS;
                dynasm!(code; .arch x64; vmovdqu [rcx + offset], Ry(from));
                dynasm!(code; .arch x64; cmp r8, number as i32 + 1; je =>done);
            }
        }
    }
    advance(&mut code, plan.results as i32 * stride);
    dynasm!(code; .arch x64; sub r8, plan.results as i32; jmp =>round; =>done; vzeroupper; ret);
    code
}
