//! Asking for memory before it is needed.

/// Starts loading the cache line that is `bytes` after `item`. It never faults, and changes no result.
///
/// The processor's own prefetcher stops at each page, and a large world's pools are far beyond its caches.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T, bytes: usize) {
    let address = item.cast::<i8>().wrapping_add(bytes);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    let _ = address;
}

/// [`prefetch`] for `LINES` lines in a row.
#[inline(always)]
pub(crate) fn prefetch_lines<const LINES: usize>(item: *const impl Sized, bytes: usize) {
    (0..LINES).for_each(|line| prefetch(item, bytes.wrapping_add(64 * line)));
}
