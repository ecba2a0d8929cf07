//! conda, mamba and conda-build.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "conda/conflict",
    fit: Fit::Exact,
    literals: &[
        "^Package", "UnsatisfiableError", "^ResolvePackageNotFound", "DependencyNeedsBuildingError",
        "Could not solve for environment specs",
    ],
    examples: &[
        gives("PackagesNotFoundError: The following packages are not available", Kind::ConfigureError, ITS_LINE),
        gives("LibMambaUnsatisfiableError: Encountered problems while solving:", Kind::ConfigureError, ITS_LINE),
        gives("ResolvePackageNotFound:\n  - zlib=9", Kind::ConfigureError, ITS_LINE),
        gives(
            "conda_build.exceptions.DependencyNeedsBuildingError: Unsatisfiable dependencies for \
                platform linux-64",
            Kind::ConfigureError,
            ITS_LINE,
        ),
        gives("error    libmamba Could not solve for environment specs", Kind::ConfigureError, ITS_LINE),
    ],
    read: Reading::Listing(
        starting_with!(
            r"(?:Packages?NotFound|(?:LibMamba)?Unsatisfiable|[\w.]*DependencyNeedsBuilding)Error",
            r"ResolvePackageNotFound:",
            r"(?:(?:error|critical) +libmamba )?Could not solve for environment specs"
        ),
        Kind::ConfigureError,
    ),
}]);

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_solver_that_gives_up_is_not_the_network() {
        let log = "ERROR: Failed to get package records, max retries exceeded.\n\
            DependencyNeedsBuildingError: Unsatisfiable dependencies for platform linux-64: {zlib=9}";
        cause(log, ConfigureError, 2);
    }
}
