package main

import (
	"bytes"
	"os"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/templates"
)

func TestTheBinaryAlonePlaysInAnEmptyFolder(t *testing.T) {
	t.Parallel()
	p := apptest.PrepareProcess(t, "parlor-data", "--zone", "Pacific/Auckland")
	p.Folder = t.TempDir()
	t.Cleanup(p.Kill) // Windows cannot remove a running program's folder.
	p.Start()
	p.Get("/", "").OK(templates.AssetURL("base.css"))
	p.Get(templates.AssetURL("base.css"), "").OK()
	p.Get("/credits", "").OK("WordNet")
	p.Get("/api/democracy", "").OK("Pacific/Auckland")

	duel := apptest.Ducks.Open(p.Client, nil, "Ada", "Bob").Start().PlayToEnd()
	p.Get(duel.ViewPath, duel.Seats[0].Token).OK(`"status":"winner"`)

	room := p.NewUndercover(3, nil).AsHost("/start", nil)
	_, hidden := room.Sides()
	room.VoteOut(hidden[0])
	p.Get(room.API(""), "").OK(`"winner":"normal"`)

	if entries, err := os.ReadDir(p.Folder); err != nil || len(entries) != 1 {
		t.Errorf("want the data folder alone, and got %v, %v", entries, err)
	}
	// Go prefers the machine's zones where there are any, so only the file can show its own.
	if program, err := os.ReadFile(p.Cmd.Path); err != nil || !bytes.Contains(program, []byte("Antarctica/DumontDUrville")) {
		t.Errorf("the time zones are not built in (%v)", err)
	}
}
