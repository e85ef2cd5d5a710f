package ground

import (
	"fmt"
	"path"
	"slices"

	"github.com/dustin/go-humanize"

	"deliberate/internal/ground/lazy"
)

// maxBundle is the most files that enter a bundle for their names alone.
const maxBundle = 24

// Names that mark a file as evidence for one of a spec's bundles.
var (
	productPattern     = lazy.New(`(?i)(^|[/_ .-])(readme|roadmap|product|prd|research|interviews?|personas?|tickets?|feedback|usage|analytics|support|faq)([/_ .-]|$)`)
	engineeringPattern = lazy.New(`(?i)(^|[/_ .-])(architecture|design|adrs?|contracts?|openapi|swagger|schema|limits|infra|performance|budgets?)([/_ .-]|$)|\.(proto|graphql)$`)
	operationsPattern  = lazy.New(`(?i)(^|[/_ .-])(security|compliance|privacy|retention|audit|acls?|polic(y|ies)|runbooks?|ops|oncall|slos?|alerts?|monitoring|incidents?)([/_ .-]|$)`)
)

var bundleQuestions = map[string]string{
	"product":     "Who needs this and in which workflow, and does the spec's meaning of done match what %s shows?",
	"engineering": "Given %s, which requirements cannot be met as written, or leave out a limit, a data shape or a migration?",
	"operations":  "Given %s, what does the spec leave out about access, failure, observability and retention?",
}

// Bundles is [Map.Partition] for a map whose document is a spec. Its delegates
// are product, which also holds the original request, engineering and operations.
func (m *Map) Bundles(n int) Panel {
	product, engineering, operations := m.intent(), heaviest(m.code), heaviest(m.delivery)
	taken := slices.Concat(product, engineering, operations)
	gather := func(pattern *lazy.Regexp) (found []string) {
		for _, f := range m.view.Files() {
			evidence := language(f.Path) == "" || pattern == engineeringPattern && path.Ext(f.Path) == ".proto"
			if evidence && m.tree.files[f.Path] && !isForeign(f.Path) && !slices.Contains(taken, f.Path) && pattern.MatchString(f.Path) {
				found = append(found, f.Path)
			}
		}
		slices.SortStableFunc(found, func(a, b string) int { return closeness(b, []string{m.plan}) - closeness(a, []string{m.plan}) })
		found = first(found, maxBundle)
		taken = append(taken, found...)
		return found
	}
	operations = append(gather(operationsPattern), operations...)
	engineering = append(engineering, gather(engineeringPattern)...)
	product = append(product, gather(productPattern)...)
	if len(m.code) == 0 { // a spec need not name any code
		engineering = append(engineering, m.mainSources(taken)...)
	}
	if n == 2 && len(product) > 0 && len(engineering) > 0 {
		engineering, operations = slices.Concat(engineering, operations), nil
	}

	all := slices.Concat(product, engineering, operations)
	shares := slices.DeleteFunc([]share{{"product", product}, {"engineering", engineering}, {"operations", operations}},
		func(s share) bool { return len(s.files) == 0 })
	size := fmt.Sprintf("%s in %s", humanize.Bytes(uint64(m.size(all))), count(len(all), "file"))

	var why string
	switch {
	case n == 1:
		why = "One delegate was asked for, so the revision is central."
	case len(shares) < 2:
		why = "Fewer than two bundles have anything of their own, so the revision is central."
	case n <= 0 && m.size(all) <= OnePrompt:
		why = fmt.Sprintf("All that bears on the spec (%s) fits one prompt, so the revision is central.", size)
	default:
		panel := m.panel(shares, fmt.Sprintf("%d bundles have something of their own (%s).", len(shares), size))
		for i, s := range shares {
			panel.Delegates[i].Question = fmt.Sprintf(bundleQuestions[s.name], series(first(s.files, maxListed)))
		}
		return panel
	}
	// Owning the bundles closes nothing, and puts them in the dossier.
	panel := m.central(all, why)
	panel.Delegates[0].Territory = owning(all)
	return panel
}

// mainSources returns the largest source files that are not tests.
func (m *Map) mainSources(taken []string) []string {
	sizes := map[string]float64{}
	for file := range m.tree.files {
		if language(file) != "" && !isTest(file) && !isForeign(file) && !slices.Contains(taken, file) {
			sizes[file] = float64(m.sizes[file])
		}
	}
	return first(heaviest(sizes), maxFolderFiles)
}
