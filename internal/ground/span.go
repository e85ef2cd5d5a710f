package ground

// Span returns the references in one code span, or in one word of prose. It is
// for callers that read the words around them, and leaves Line unset.
func Span(text string, setting Setting) []Ref { return refsIn(text, Ref{Setting: setting}) }

// IsFileName reports whether name ends as source, data, prose or a build file does.
func IsFileName(name string) bool { return knownFile(name) }

// IsSource reports whether file is in a programming language that is known here.
func IsSource(file string) bool { return language(file) != "" }

// IsProse reports whether file is written for people.
func IsProse(file string) bool { return isProse(file) }

// IsTest reports whether file is a test or a test's data.
func IsTest(file string) bool { return isTest(file) }

// IsCompound reports whether name joins several words, as in camelCase or snake_case.
func IsCompound(name string) bool { return compound(name) }

// Has reports whether p, from the root, is a file or a folder.
func (t *Tree) Has(p string) bool { return t.files[p] || t.IsFolder(p) }

// Named returns the files and folders whose last element is base. Callers
// share the slice and must not change it.
func (t *Tree) Named(base string) []string { return t.byBase[base] }
