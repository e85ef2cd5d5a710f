package convene

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deliberate/internal/doc"
	"deliberate/internal/ground"
	"deliberate/internal/hint"
	"deliberate/internal/journal"
	"deliberate/internal/protocol/peers"
	"deliberate/internal/repo"
	"deliberate/internal/tool"
)

// peerRecord is the path of a peer deliberation's record and patch, less the extension.
const peerRecord = "plans/deliberations/peer-deliberation"

// PeerOptions holds the options of `peers`.
type PeerOptions struct {
	Options
	Question  string // its text, or the file that holds it
	Files     []string
	Roles     []string // none or two, each ROLE or NAME=ROLE
	Exchanges int
	Owners    []ground.Claim // who may edit what
}

// Peers prepares a peer deliberation.
func Peers(ctx context.Context, o PeerOptions) (_ *Convened, err error) {
	in := peers.Input{Exchanges: o.Exchanges}
	if o.Exchanges < 1 || o.Exchanges > peers.MaxExchanges {
		return nil, fmt.Errorf("--exchanges must be from 1 to %d", peers.MaxExchanges)
	}
	if in.Peers, err = namePeers(o.Roles); err != nil {
		return nil, err
	}
	if in.Question, err = o.textOrFile("question", o.Question); err != nil {
		return nil, err
	}
	if in.Context, err = o.context(); err != nil {
		return nil, err
	}
	root, err := o.root()
	if err != nil {
		return nil, err
	}
	start := journal.Start{Protocol: peers.Protocol.Name, Repo: journal.Rel(o.Project, root), Record: peerRecord + ".md"}
	if start.Mounts, err = o.artifacts(root); err != nil {
		return nil, err
	}
	for _, m := range start.Mounts {
		in.Files = append(in.Files, m.Path)
	}
	if len(o.Owners) > 0 {
		in.Patch = peerRecord + ".patch"
		if err := grantFiles(root, o.Owners, &in.Peers); err != nil {
			return nil, err
		}
	}
	dossier, err := peerDossier(ctx, root, in, start.Mounts)
	if err != nil {
		return nil, err
	}

	c := &Convened{Topic: in.Question}
	start.Seats = []journal.Seat{{Name: peers.Lead, Tier: "reasoning", Tools: tool.Reading, Dossier: dossier}}
	for _, p := range in.Peers {
		start.Seats = append(start.Seats, journal.Seat{Name: p.Name, Tier: "reasoning", Tools: tool.Reading, Dossier: dossier})
		c.Lines = append(c.Lines, describePeer(p))
	}
	start.Input, err = json.Marshal(in)
	c.Start = start
	return c, err
}

func describePeer(p peers.Peer) string {
	line := fmt.Sprintf("  %s: %s; ", p.Name, cmp.Or(p.Role, "the lead chooses its role"))
	if len(p.Owns) == 0 {
		return line + "review only"
	}
	line += "may propose edits to " + doc.Count(len(p.Texts), "file")
	if len(p.Locked) > 0 {
		line += ", but not to what is not UTF-8 text or holds a key: " + doc.Clip(strings.Join(p.Locked, ", "), 200)
	}
	return line
}

func namePeers(roles []string) ([2]peers.Peer, error) {
	pair := [2]peers.Peer{{Name: "peer-a"}, {Name: "peer-b"}}
	if len(roles) == 0 {
		return pair, nil
	}
	refuse := func(format string, args ...any) ([2]peers.Peer, error) {
		return pair, hint.With(fmt.Errorf(format, args...), "give two, such as --peer 'api=API designer' --peer 'mobile engineer', or none")
	}
	if len(roles) != len(pair) {
		return refuse("there are two peers, but --peer was given %s", doc.Count(len(roles), "time"))
	}
	for i, flag := range roles {
		name, role, named := strings.Cut(flag, "=")
		if !named {
			role = name
		}
		pair[i] = peers.Peer{Name: nameFrom(name), Role: strings.TrimSpace(role)}
		if pair[i].Role == "" || slices.Contains([]string{"", peers.Lead, "user"}, pair[i].Name) {
			return refuse("--peer %q needs a role, and a name other than lead and user", flag)
		}
	}
	if pair[0].Name == pair[1].Name || peers.Same(pair[0].Role, pair[1].Role) {
		return refuse("the peers need different names and different roles")
	}
	return pair, nil
}

// artifacts reads the files that the user named, each once and under a path of its own.
func (o PeerOptions) artifacts(root string) (mounts []repo.Mount, err error) {
	size := 0
	for _, name := range o.Files {
		in, err := o.read("file", name)
		if err != nil {
			return nil, err
		}
		m := in.mount(root, "stdin.md")
		if slices.Contains(mounts, m) {
			continue
		}
		for slices.ContainsFunc(mounts, func(earlier repo.Mount) bool { return earlier.Path == m.Path }) {
			m.Path = "given-" + m.Path
		}
		if mounts, size = append(mounts, m), size+len(m.Text); size > ground.OnePrompt {
			return nil, hint.With(fmt.Errorf("with %s, the files are over the limit of %d kB", name, ground.OnePrompt/1000),
				"name only the central ones; the peers can read the rest of the repository themselves")
		}
	}
	return mounts, nil
}

// peerDossier returns the named files whole, then what they, the question and the
// owned files lead to. A peer without tools can edit only what it is shown here.
func peerDossier(ctx context.Context, root string, in peers.Input, mounts []repo.Mount) (dossier []repo.Excerpt, err error) {
	paths := slices.Clone(in.Files)
	for _, p := range in.Peers {
		paths = append(paths, slices.Sorted(maps.Keys(p.Texts))[:min(len(p.Texts), maxLeads)]...)
	}
	named, err := repo.Open("", mounts...)
	if err != nil {
		return nil, err
	}
	defer named.Close()
	for _, m := range mounts {
		text, err := named.View(repo.Territory{}).Read(m.Path) // which blanks private keys
		if err != nil {
			return nil, err
		}
		dossier = append(dossier, repo.Excerpt{Span: repo.Span{Path: m.Path, From: 1, To: len(repo.Lines(text))}, Text: text})
	}
	scouted, _, err := scout(ctx, root, in.Question, nil, paths...)
	return append(dossier, slices.DeleteFunc(scouted, func(e repo.Excerpt) bool {
		_, mounted := named.Mount(e.Path)
		return mounted
	})...), err
}
