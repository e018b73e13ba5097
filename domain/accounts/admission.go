package accounts

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"

	"parlor/domain"
)

var errInviteTooOld = error(domain.NewRefusal(domain.Forbidden, "invite", "refusal.newInviteNeeded"))

// SetAdmission says whether joining needs an invitation. Only the admin may send it.
type SetAdmission struct {
	domain.IsCommand
	MembersOnly bool
}

// AdmissionSet closes the game to strangers, or opens it.
type AdmissionSet struct {
	MembersOnly bool `json:"membersOnly"`
	// HashKey keys the hashes of barred identities while the game is closed. It makes
	// them useless on another server, and to whoever has the events without the vault.
	HashKey string `json:"-"`
}

// IdentityBarred keeps a removed member's identity out, until they bring an invitation
// that is newer than this event. Its hash is empty once the bar is lifted.
type IdentityBarred struct {
	Bar  string `json:"bar"`
	Hash string `json:"-"`
}

// BarLifted ends a bar, and erases its hash.
type BarLifted struct {
	Bar string `json:"bar"`
}

// EventType implements domain.Event.
func (*AdmissionSet) EventType() string { return "AdmissionSet" }

// EventType implements domain.Event.
func (*IdentityBarred) EventType() string { return "IdentityBarred" }

// EventType implements domain.Event.
func (*BarLifted) EventType() string { return "BarLifted" }

// Vault implements domain.Vaulted.
func (e *AdmissionSet) Vault() (subject string, fields map[string]*string) {
	return "admission", map[string]*string{"hashKey": &e.HashKey}
}

// Vault implements domain.Vaulted.
func (e *IdentityBarred) Vault() (subject string, fields map[string]*string) {
	return e.Bar, map[string]*string{"hash": &e.Hash}
}

// Erases implements domain.Eraser.
func (e *BarLifted) Erases() domain.Erasure { return domain.Wipe(e.Bar) }

// admission is who may join.
type admission struct {
	membersOnly bool
	hashKey     string
	// bars are by id, and barred by hash.
	bars   map[string]*bar
	barred map[string]*bar
}

type bar struct {
	id   string
	hash string
	// version is the stream's when the bar was made.
	version int64
}

// MembersOnly reports whether joining needs an invitation.
func (g *Game) MembersOnly() bool { return g.membersOnly }

// Barred reports whether an identity is that of a removed member.
func (g *Game) Barred(identity Identity) bool { return g.barOf(identity) != nil }

// CheckInviteFor refuses the hash of a code that does not let in someone with this identity, which may be empty.
func (g *Game) CheckInviteFor(key domain.Key, identity Identity) error {
	if b := g.barOf(identity); b != nil {
		if i := g.inviteKeys[key]; i == nil || i.version < b.version {
			return errInviteTooOld
		}
	}
	return g.CheckInvite(key)
}

func (a *admission) hashOf(identity Identity) string {
	mac := hmac.New(sha256.New, []byte(a.hashKey))
	_, _ = fmt.Fprintf(mac, "%q %q", identity.Issuer, identity.Subject) // A hash takes everything.
	return hex.EncodeToString(mac.Sum(nil))
}

func (a *admission) barOf(identity Identity) *bar {
	if len(a.barred) == 0 {
		return nil
	}
	return a.barred[a.hashOf(identity)]
}

func (a *admission) setAdmission(cmd SetAdmission, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	if cmd.MembersOnly == a.membersOnly {
		return nil, nil
	}
	if cmd.MembersOnly {
		key := fmt.Sprintf("%016x%016x", env.Rand.Uint64(), env.Rand.Uint64())
		return []domain.Event{&AdmissionSet{MembersOnly: true, HashKey: key}}, nil
	}
	var events []domain.Event
	for _, id := range slices.Sorted(maps.Keys(a.bars)) {
		events = append(events, &BarLifted{Bar: id})
	}
	return append(events, &AdmissionSet{}), nil
}

// barring is the events that keep a removed member's identities out. An open game keeps nothing of them.
func (a *admission) barring(links []Link, env domain.Env) (events []domain.Event) {
	if !a.membersOnly {
		return nil
	}
	for _, link := range links {
		if earlier := a.barOf(link.Identity); earlier != nil {
			events = append(events, &BarLifted{Bar: earlier.id})
		}
		events = append(events, &IdentityBarred{Bar: env.NewID(), Hash: a.hashOf(link.Identity)})
	}
	return events
}

// readmission is the events that let a removed member sign up again. There are none for anyone else.
func (g *Game) readmission(cmd SignUp) ([]domain.Event, error) {
	b := g.barOf(cmd.Identity)
	if b == nil {
		return nil, nil
	}
	if !cmd.ByAdmin {
		if err := g.CheckInviteFor(cmd.Invite, cmd.Identity); err != nil {
			return nil, err
		}
	}
	return []domain.Event{&BarLifted{Bar: b.id}}, nil
}

func (a *admission) applyAdmission(e domain.Event, version int64) {
	switch e := e.(type) {
	case *AdmissionSet:
		a.membersOnly = e.MembersOnly
		a.hashKey = e.HashKey
	case *IdentityBarred:
		b := &bar{id: e.Bar, hash: e.Hash, version: version}
		a.bars[b.id] = b
		a.barred[b.hash] = b
	case *BarLifted:
		delete(a.barred, a.bars[e.Bar].hash)
		delete(a.bars, e.Bar)
	}
}

func (a *admission) auditAdmission(e domain.Event) error {
	switch e := e.(type) {
	case *AdmissionSet:
		return check(e.MembersOnly != a.membersOnly && len(a.bars) == 0, "the admission is unchanged, or a bar is left")
	case *IdentityBarred:
		return check(a.membersOnly && a.bars[e.Bar] == nil, "the game is open, or the bar is not new")
	case *BarLifted:
		return check(a.bars[e.Bar] != nil, "there is no such bar")
	}
	return errors.New("the event is not about admission")
}
