package main

import (
	"bytes"
	"os"
	"testing"

	"parlor/templates"
)

func TestTheBinaryAlonePlaysInAnEmptyFolder(t *testing.T) {
	t.Parallel()
	p := prepareProcess(t, "parlor-data", "--zone", "Pacific/Auckland")
	p.folder = t.TempDir()
	t.Cleanup(p.kill) // Windows cannot remove a running program's folder.
	p.start()
	p.get("/", "").ok(templates.AssetURL("base.css"))
	p.get(templates.AssetURL("base.css"), "").ok()
	p.get("/credits", "").ok("WordNet")
	p.get("/api/democracy", "").ok("Pacific/Auckland")

	m := p.newMatch(obj{"name": "Friday"})
	seats := p.join(m, "Ada", "Bob")
	p.post(m.api("/start"), m.Token, nil).ok()
	p.playRound(m, 1, seats, "rock", "paper")
	p.get(m.api(""), seats[1].Token).ok(`"status":"winner"`)

	room := p.newUndercover(3, nil).asHost("/start", nil)
	_, hidden := room.sides()
	room.voteOut(hidden[0])
	p.get(room.api(""), "").ok(`"winner":"normal"`)

	if entries, err := os.ReadDir(p.folder); err != nil || len(entries) != 1 {
		t.Errorf("want the data folder alone, and got %v, %v", entries, err)
	}
	// Go prefers the machine's zones where there are any, so only the file can show its own.
	if program, err := os.ReadFile(p.cmd.Path); err != nil || !bytes.Contains(program, []byte("Antarctica/DumontDUrville")) {
		t.Errorf("the time zones are not built in (%v)", err)
	}
}
