package simulation

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
)

// erasable finds the part of a personal text that no other has.
var erasable = regexp.MustCompile(`priv\d+q`)

// personal is a unique text that an erasure must wipe from every file.
func (w *world) personal(kind string) string { return kind + w.unique("priv") }

// ownedText is one copy of a text. A guest's name has two owners: the ticket and the person.
type ownedText struct{ owner, text string }

// fate says whether a text must be in the data folder.
type fate int

const (
	erased fate = iota
	optional
	kept
)

func (r *record) noteText(owner, text string) {
	if found := erasable.FindString(text); found != "" {
		r.texts[ownedText{owner, found}] = kept
	}
}

func (r *record) noteErased(ownerPrefix string) { r.noteFate(ownerPrefix, erased) }

// noteFate never brings an erased text back.
func (r *record) noteFate(ownerPrefix string, f fate) {
	for owned, before := range r.texts {
		if strings.HasPrefix(owned.owner, ownerPrefix) {
			r.texts[owned] = min(before, f)
		}
	}
}

// checkTexts wants every erased text gone from the folder, and every kept one in the log.
func (w *world) checkTexts() {
	w.stopStats()
	w.check(w.store.Tidy(w.t.Context(), w.now))
	fates := map[string]fate{}
	for owned, f := range w.texts {
		fates[owned.text] = max(fates[owned.text], f)
	}
	for text, file := range w.textsInFiles() {
		if f, ok := fates[text]; ok && f == erased {
			w.t.Fatalf("%s of %q was erased, and is still in %s", text, w.ownersOf(text), file)
		}
	}
	logged := map[string]bool{}
	for rec, err := range w.store.After(w.t.Context(), 0, int64(w.seen["events"])) {
		w.check(err)
		for _, text := range erasable.FindAll(rec.Texts, -1) {
			logged[string(text)] = true
		}
	}
	for text, f := range fates {
		if f == erased {
			w.seen["erased text"]++
		}
		if f == kept && !logged[text] {
			w.t.Fatalf("%s of %q is lost, although nobody erased it", text, w.ownersOf(text))
		}
	}
}

// textsInFiles gives a file for each personal text that the data folder holds.
func (w *world) textsInFiles() map[string]string {
	found := map[string]string{}
	folder := os.DirFS(w.dir)
	w.check(fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		for _, text := range erasable.FindAll(data, -1) {
			found[string(text)] = path
		}
		return err
	}))
	return found
}

func (r *record) ownersOf(text string) []string {
	var owners []string
	for owned := range r.texts {
		if owned.text == text {
			owners = append(owners, owned.owner)
		}
	}
	return owners
}
