//! Flag sets that can live in the host's block.

/// Declares a `bitflags` type that is also `Pod`.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident: $bits:ty { $($body:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name($bits);

        bitflags::bitflags! { impl $name: $bits { $($body)* } }
    };
}
pub(crate) use flags;
