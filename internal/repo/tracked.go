package repo

// Tracked reports whether git tracks any file in dir.
func Tracked(dir string) bool {
	names, err := gitFiles(dir)
	return err == nil && len(names) > 0
}
