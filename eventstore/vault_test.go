package eventstore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// Marks have one length, or a byte of SQLite's and the end of one could pass for another.
var marks = regexp.MustCompile(`<\d{5}>`)

// marksOnDisk finds every subject of whose texts some piece is in the files.
func marksOnDisk(dir string) map[string]bool {
	found := map[string]bool{}
	for _, mark := range marks.FindAll(contents(dir), -1) {
		found[string(mark)] = true
	}
	return found
}

func TestErasureLeavesNoBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	dir := t.TempDir()
	s := open(t, dir)
	versions := map[string]int{}
	next := func(stream string) Entry {
		versions[stream]++
		return entry(stream, versions[stream])
	}
	kept := map[string]string{} // the stream of each mark
	for round := range 12 {
		var batch []Entry
		for i := range 150 {
			e := next(fmt.Sprint("stream", random.IntN(5)))
			mark := fmt.Sprintf("<%05d>", round*1000+i)
			repeats := 1 + random.IntN(20)
			if random.IntN(40) == 0 {
				repeats = 1500 // several overflow pages
			}
			e.Subject = fmt.Sprint("player", random.IntN(30))
			e.Texts = []byte(`{"text":"` + strings.Repeat(mark, repeats) + `"}`)
			batch = append(batch, e)
			kept[mark] = e.Stream + " " + e.Subject + " "
		}
		eraser := next(fmt.Sprint("stream", random.IntN(5)))
		wiped := []string{eraser.Stream + " "}
		eraser.Erasure = &Erasure{Family: eraser.Stream}
		if round%4 == 3 {
			eraser.Erasure.Streams = []string{eraser.Stream}
		} else {
			wiped = nil
			for range 10 {
				subject := fmt.Sprint("player", random.IntN(30))
				eraser.Erasure.Subjects = append(eraser.Erasure.Subjects, subject)
				wiped = append(wiped, eraser.Stream+" "+subject+" ")
			}
		}
		commit(t, s, append(batch, eraser)...)
		for mark, owner := range kept {
			for _, prefix := range wiped {
				if strings.HasPrefix(owner, prefix) {
					delete(kept, mark)
				}
			}
		}
		for mark := range marksOnDisk(dir) {
			if kept[mark] == "" {
				t.Fatalf("round %d: %s is erased, and still on disk", round, mark)
			}
		}
	}
	readable := 0
	for stream := range versions {
		for _, rec := range records(t, s.Reader, stream) {
			if rec.Texts != nil && kept[string(marks.Find(rec.Texts))] == "" {
				t.Fatalf("event %d reads as %.40q", rec.Position, rec.Texts)
			} else if rec.Texts != nil {
				readable++
			}
		}
	}
	if onDisk := len(marksOnDisk(dir)); readable != len(kept) || onDisk < len(kept)/2 {
		t.Errorf("%d texts were kept; %d can be read, and the search finds %d", len(kept), readable, onDisk)
	}
}

func named(version int, name string) Entry {
	e := entry("a", version)
	e.Subject = "player"
	e.Texts = []byte(`{"name":"` + name + `"}`)
	e.Erasure = &Erasure{Family: "a", Subjects: []string{"player"}}
	return e
}

func TestEraserKeepsItsOwnText(t *testing.T) {
	s := open(t, t.TempDir())
	commit(t, s, named(1, "Rude"), named(2, "Ruder"), named(3, "Kind"))
	if all := records(t, s.Reader, "a"); all[0].Texts != nil || all[1].Texts != nil || !bytes.Contains(all[2].Texts, []byte("Kind")) {
		t.Errorf("the texts are %q, %q and %q", all[0].Texts, all[1].Texts, all[2].Texts)
	}
}

func TestErasureHeldUpByAReaderIsFinishedLater(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	commit(t, s, named(1, "<00001>"), entry("a", 2))
	var left string
	for _, err := range s.Events(t.Context(), "a", 1) {
		check(t, err)
		commit(t, s, named(3, "<00002>"))
		check(t, s.Tidy(t.Context(), noon))
		if !marksOnDisk(dir)["<00001>"] {
			t.Fatal("the reader's snapshot is gone")
		}
		if records(t, s.Reader, "a")[0].Texts != nil {
			t.Error("a new reader sees the erased text")
		}
		left = crashed(t, dir)
		break
	}
	for dir, s := range map[string]*Store{dir: s, left: open(t, left)} {
		check(t, s.Tidy(t.Context(), noon))
		if found := marksOnDisk(dir); found["<00001>"] || !found["<00002>"] {
			t.Errorf("after tidying (crashed: %t) the files hold %v", dir == left, found)
		}
	}
}

func TestErasedFieldsLeaveNoBytesAndSpareTheOthers(t *testing.T) {
	const groups, fields = 40, 100
	dir := t.TempDir()
	s := open(t, dir)
	var batch []Entry
	kept := map[string]map[string]string{}
	for group := range groups {
		e := entry("a", group+1)
		e.Subject = fmt.Sprint("group", group)
		kept[e.Subject] = map[string]string{}
		for field := range fields {
			kept[e.Subject][fmt.Sprint(field)] = fmt.Sprintf("<%05d>\t\"José\" \\ 🦆%s", group*fields+field, strings.Repeat(".", 2*group))
		}
		var texts bytes.Buffer
		encoder := json.NewEncoder(&texts)
		encoder.SetEscapeHTML(false)
		check(t, encoder.Encode(kept[e.Subject]))
		e.Texts = texts.Bytes()
		batch = append(batch, e)
	}
	commit(t, s, batch...)
	for round := range 4 {
		eraser := entry("a", groups+round+1)
		eraser.Erasure = &Erasure{Family: "a", Subjects: []string{"group0"}, Fields: map[string][]string{}}
		clear(kept["group0"])
		for subject, texts := range kept {
			for _, field := range []string{"0", fmt.Sprint(round * 7), fmt.Sprint(fields - 1 - round), "unknown"} {
				eraser.Erasure.Fields[subject] = append(eraser.Erasure.Fields[subject], field)
				delete(texts, field)
			}
		}
		if round%2 == 0 {
			commit(t, s, eraser)
		} else {
			commitInSlices(t, s, &Batch{Events: []Entry{eraser}})
		}
		readable := map[string]bool{}
		for group, rec := range records(t, s.Reader, "a")[1:groups] {
			var got map[string]string
			check(t, json.Unmarshal(rec.Texts, &got))
			if !maps.Equal(got, kept[fmt.Sprint("group", group+1)]) {
				t.Fatalf("round %d: group %d reads as %v", round, group+1, got)
			}
			for _, mark := range marks.FindAll(rec.Texts, -1) {
				readable[string(mark)] = true
			}
		}
		for mark := range marksOnDisk(dir) {
			if !readable[mark] {
				t.Fatalf("round %d: %s is erased, and still on disk", round, mark)
			}
		}
	}
}
