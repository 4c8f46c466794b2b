//! Lets the compiler vectorise plain loops with the instructions that the processor has.

use lidka_kernel::{Isa, Simd, SimdTask};

/// `work`, and all that it calls, must be `#[inline(always)]` to gain by this.
#[inline(always)]
pub(super) fn vectorised<R>(isa: Isa, work: impl FnOnce() -> R) -> R {
    struct Plain<F>(F);

    impl<R, F: FnOnce() -> R> SimdTask for Plain<F> {
        type Output = R;

        #[inline(always)]
        fn run<S: Simd>(self) -> R {
            self.0()
        }
    }

    isa.run(Plain(work))
}
