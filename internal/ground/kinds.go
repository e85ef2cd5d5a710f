package ground

import (
	"path"
	"strings"

	"deliberate/internal/ground/lazy"
)

// languages maps a source file's extension to its language. Extensions whose
// files call each other freely share one.
var languages = byMember(map[string]string{
	"go":     ".go",
	"script": ".js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte",
	"python": ".py .pyi",
	"ruby":   ".rb .rake",
	"rust":   ".rs",
	"jvm":    ".java .kt .scala .groovy",
	"c":      ".c .h .cc .cpp .cxx .hpp .m .mm",
	"dotnet": ".cs .fs",
	"swift":  ".swift",
	"dart":   ".dart",
	"php":    ".php",
	"elixir": ".ex .exs",
	"lua":    ".lua",
	"perl":   ".pl .pm",
	"zig":    ".zig",
	"shell":  ".sh .bash .zsh .bats .ps1",
	"schema": ".sql .proto .graphql .prisma",
})

func byMember(groups map[string]string) map[string]string {
	index := map[string]string{}
	for group, members := range groups {
		for member := range strings.FieldsSeq(members) {
			index[member] = group
		}
	}
	return index
}

// language returns the language of a source file, and "" for any other file.
func language(file string) string { return languages[path.Ext(file)] }

var (
	dataPattern    = lazy.New(`\w\.(json|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|csv|tmpl|tf|lock)$`)
	prosePattern   = lazy.New(`(?i)(\w\.(mdx?|txt|rst|adoc)|(^|/)readme)$`)
	testPattern    = lazy.New(`(^|/)(tests?|__tests__|spec|testdata)/|(^|/)test_[^/]*$|([_.](test|spec)|[a-z]Tests?)\.\w+$`)
	buildPattern   = lazy.New(`^((GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml|Rakefile|Gemfile|CMakeLists\.txt|meson\.build|BUILD(\.bazel)?|go\.(mod|work)|package\.json|tsconfig\.json|Cargo\.toml|pyproject\.toml|setup\.(py|cfg)|tox\.ini|pytest\.ini|noxfile\.py|requirements[\w-]*\.txt|pom\.xml|(build|settings)\.gradle(\.kts)?|build\.(sbt|zig)|.*\.(csproj|sln)|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|\.?mise\.toml|\.golangci\.\w+|\.pre-commit-config\.yaml|(jest|vitest)\.config\.\w+)$`)
	ciPattern      = lazy.New(`^(\.github/workflows/|\.circleci/|\.buildkite/|\.gitlab-ci\.yml$|\.travis\.yml$|Jenkinsfile$|(azure|bitbucket)-pipelines\.yml$|\.?ci/)`)
	releasePattern = lazy.New(`(?i)^((docs?/)?(releas|deploy|runbook|rollback|changelog)[\w-]*(\.(md|txt|rst|sh|ya?ml))?$|\.goreleaser\.|dockerfile|(docker-)?compose\.ya?ml$|procfile$|(deploy|deployments?|helm|k8s|runbooks?)/)`)
	migratePattern = lazy.New(`(?i)(^|/)(migrations?|db/migrate|db/changelog|alembic)/`)
	rulesPattern   = lazy.New(`^(CONTRIBUTING|AGENTS|CLAUDE)(\.\w+)?$`)
)

// knownFile reports whether name, with no folder to vouch for it, is a file's.
func knownFile(name string) bool {
	return language(name) != "" || dataPattern.MatchString(name) || isProse(name) ||
		buildPattern.MatchString(name) || name == "Dockerfile"
}

func isProse(file string) bool { return prosePattern.MatchString(file) }

func isTest(file string) bool { return testPattern.MatchString(file) }

func isReadme(file string) bool {
	return strings.HasPrefix(strings.ToUpper(path.Base(file)), "README")
}

// isForeign reports whether file is a fixture or someone else's code. Such a
// file counts only when the plan names it.
func isForeign(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "vendor", "node_modules", "third_party", "testdata":
			return true
		}
	}
	return strings.HasSuffix(file, ".min.js")
}
