//! Compiles a loop for each kind of vector unit, and runs the one that suits.

/// Runs `$body`, with `$simd` as the token of a `fearless_simd::Level`. Only what is inlined into it gains.
///
/// The crate's own `dispatch!` would also compile a copy for SSE4.2, which few CPUs stop at.
macro_rules! vectorised {
    ($level:expr, $simd:pat => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        {
            let level: fearless_simd::Level = $level;
            match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
                (Some(token), ..) => vectorised!(@ token, $simd => $body),
                (_, Some(token), _) => vectorised!(@ token, $simd => $body),
                (.., Some(token)) => vectorised!(@ token, $simd => $body),
                _ => unreachable!("every x86-64 CPU has SSE2"),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            fearless_simd::dispatch!($level, $simd => $body)
        }
    }};
    (@ $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
}

pub(super) use vectorised;

/// Each kind of vector unit that this CPU has, from the best down.
#[cfg(test)]
pub(super) fn levels() -> impl Iterator<Item = fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    levels.into_iter().flatten()
}
