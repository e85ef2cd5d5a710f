package check

import (
	"cmp"
	"slices"
)

// compare orders two tasks as the plan would run them.
func compare(a, b *task) int {
	if a.stage > 0 && b.stage > 0 && a.stage != b.stage {
		return cmp.Compare(a.stage, b.stage)
	}
	return cmp.Compare(a.index, b.index)
}

// together returns the line that runs a beside b, or 0. A stated dependence overrules it.
func (p *plan) together(a, b *task) int {
	for _, g := range p.parallels {
		lane := func(t *task) int {
			return slices.IndexFunc(g.lanes, func(lane []*task) bool { return slices.Contains(lane, t) })
		}
		if i, j := lane(a), lane(b); i >= 0 && j >= 0 && i != j && a.route(b) == nil && b.route(a) == nil {
			return g.line
		}
	}
	return 0
}

// route returns the shortest chain of dependencies from t to goal, without t, or nil.
func (t *task) route(goal *task) []*task {
	from := map[*task]*task{}
	for queue := []*task{t}; len(queue) > 0 && from[goal] == nil; queue = queue[1:] {
		for _, n := range queue[0].needs {
			if from[n.on] == nil {
				from[n.on], queue = queue[0], append(queue, n.on)
			}
		}
	}
	if from[goal] == nil {
		return nil
	}
	chain := []*task{goal}
	for at := from[goal]; at != t; at = from[at] {
		chain = append(chain, at)
	}
	slices.Reverse(chain)
	return chain
}
