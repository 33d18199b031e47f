//! What N-body's build and workunit decide, with the project's usual choices as defaults.

#[derive(Debug, Clone)]
pub struct Workunit {
    /// At least 1, and within 32 bits.
    pub bodies: i64,
    pub is_single: bool,
    pub has_lua_potential: bool,
    pub has_quadrupoles: bool,
    pub is_exact: bool,
    pub ignores_responsiveness: bool,
}

impl Default for Workunit {
    fn default() -> Self {
        Self {
            bodies: 40_000,
            is_single: false,
            has_lua_potential: false,
            has_quadrupoles: true,
            is_exact: false,
            ignores_responsiveness: false,
        }
    }
}
