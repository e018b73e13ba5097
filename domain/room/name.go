package room

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"

	"parlor/domain"
	"parlor/domain/deny"
)

// Naming is a name as it was given out.
type Naming struct {
	Name string `json:"-"`
	// Suffix is the number added to a name that was taken.
	Suffix    int  `json:"suffix,omitempty"`
	Generated bool `json:"generated,omitempty"`
}

// typed is the name without its number.
func (n Naming) typed() string {
	if n.Suffix == 0 {
		return n.Name
	}
	return strings.TrimSuffix(n.Name, suffixText(n.Suffix))
}

// is reports whether this is the name, with or without its number.
func (n Naming) is(name string) bool { return name == n.Name || name == n.typed() }

func suffixText(n int) string { return " " + strconv.Itoa(n) }

// nameRegistry keeps a room's names unique.
type nameRegistry struct {
	// taken counts the holders of each key. There can be several, because rooms that were
	// stored by earlier releases may have look-alike names without a number.
	//
	// A room's is nil until a name is first given out, and is then counted from its people.
	// Most rooms are read only to be shown, and the keys would be a fifth of that work.
	taken   map[nameKey]int
	counted sync.Once
	people  *people
	// lastSuffix is the highest number given to each stem, so that a join costs the same
	// however many players share its name.
	lastSuffix map[string]int
	// denied is the host's deny list, ready for matching.
	denied *deny.List
}

func newNameRegistry() nameRegistry {
	return nameRegistry{taken: map[nameKey]int{}, lastSuffix: map[string]int{}}
}

// countNames fills taken, if that is still to be done.
func (r *nameRegistry) countNames() {
	if r.taken != nil {
		return
	}
	r.taken = map[nameKey]int{}
	for _, p := range r.people.list {
		if p.status != Left {
			r.take(p.naming)
		}
	}
}

// nameKey is the hash of a name folded, or of its skeleton. Two names clash if they share either.
// Should two others ever hash alike, one of them only gets a number that it did not need.
type nameKey uint64

func keysOf(name string) [2]nameKey {
	return [2]nameKey{hashName("folded", domain.Fold(name)), hashName("skeleton", domain.Skeleton(name))}
}

func hashName(form, text string) nameKey {
	sum := sha256.Sum256([]byte(form + " " + text))
	return nameKey(binary.BigEndian.Uint64(sum[:]))
}

// stem is the start of a name, folded: the part that is left whole even when the name
// is shortened to make room for a number.
func stem(name string) string {
	const longestSuffix = len(" 999999")
	return domain.Skeleton(domain.Fold(shorten(name, domain.MaxNameLength-longestSuffix)))
}

func shorten(name string, length int) string {
	if runes := []rune(name); len(runes) > length {
		return strings.TrimSpace(string(runes[:length]))
	}
	return name
}

func (r *nameRegistry) take(n Naming) {
	if n.Name == "" {
		return
	}
	if r.taken != nil {
		for _, key := range keysOf(n.Name) {
			r.taken[key]++
		}
	}
	if n.Suffix > 0 {
		key := stem(n.typed())
		r.lastSuffix[key] = max(r.lastSuffix[key], n.Suffix)
	}
}

func (r *nameRegistry) release(n Naming) {
	if n.Name == "" || r.taken == nil {
		return
	}
	for _, key := range keysOf(n.Name) {
		r.taken[key]--
		if r.taken[key] <= 0 {
			delete(r.taken, key)
		}
	}
}

// setName gives a person a name, which is reserved unless they have left.
func (r *Room) setName(p *Person, naming Naming) {
	if p.status != Left {
		r.names.release(p.naming)
		r.names.take(naming)
	}
	p.naming = naming
	if p.rare().erasedIn != 0 {
		p.changeRare().erasedIn = 0
	}
}

// nameBatch gives out unique names within one decision. Deciding must not change the
// registry, so the batch remembers its own names.
type nameBatch struct {
	registry *nameRegistry
	given    nameRegistry
	// freed are the keys of a name that the decision gives up.
	freed [2]nameKey
}

func (r *nameRegistry) batch() *nameBatch {
	r.counted.Do(r.countNames)
	return &nameBatch{registry: r, given: newNameRegistry()}
}

// batchFor is a batch in which a person's own name is no obstacle to another spelling of it.
func (r *nameRegistry) batchFor(p *Person) *nameBatch {
	batch := r.batch()
	if p.status != Left {
		batch.freed = keysOf(p.Name())
	}
	return batch
}

func (b *nameBatch) taken(name string) bool {
	for i, key := range keysOf(name) {
		holders := b.registry.taken[key] + b.given.taken[key]
		if key == b.freed[i] {
			holders--
		}
		if holders > 0 {
			return true
		}
	}
	return false
}

// unique gives out a name, with a number after it if it is taken.
func (b *nameBatch) unique(name string, generated bool) Naming {
	const firstSuffix = 2
	n := Naming{Name: name, Generated: generated}
	for b.taken(n.Name) {
		key := stem(name)
		highest := max(n.Suffix, b.registry.lastSuffix[key], b.given.lastSuffix[key])
		n.Suffix = max(highest+1, firstSuffix)
		suffix := suffixText(n.Suffix)
		n.Name = shorten(name, domain.MaxNameLength-len(suffix)) + suffix
	}
	b.given.take(n)
	return n
}

// assignName turns what a newcomer typed into the name that they get.
func (q request) assignName(typed string) (Naming, error) {
	if q.settings.Names.Generated {
		return q.names.batch().unique(generatedName(q.Rand), true), nil
	}
	name, err := q.checkName(typed)
	if err != nil {
		return Naming{}, err
	}
	return q.names.batch().unique(name, false), nil
}

// checkName tidies a name that a player typed, or refuses it.
func (r *Room) checkName(typed string) (string, error) {
	name, err := domain.CleanName("name", typed)
	if err != nil {
		return "", err
	}
	offensive := r.settings.Names.Clean && deny.Offensive(name, r.settings.Tag())
	if offensive || r.names.denied.Denies(name) {
		return "", domain.BadField("name", "refusal.nameDenied")
	}
	return name, nil
}

// The word lists for generated names are model-written, and chosen so that no
// pairing is an insult.
var (
	adjectives = strings.Fields(`Agile Amber Bold Bouncy Brave Breezy Bright Bubbly Calm Cheery Chipper Clever
		Cosmic Cosy Curious Dandy Dapper Daring Dazzling Eager Fancy Fearless Fluffy Frosty Gallant Gentle Gleeful
		Golden Groovy Happy Honest Jazzy Jolly Keen Kind Lively Lucky Mellow Merry Mighty Minty Nifty Nimble Noble
		Peppy Plucky Polite Quick Radiant Royal Silver Snappy Sparkly Speedy Spry Stellar Sunny Swift Tidy Trusty
		Velvet Witty Zany Zesty`)
	animals = strings.Fields(`Alpaca Axolotl Badger Bison Bumblebee Capybara Cheetah Chipmunk Condor Crane Cricket
		Dolphin Dragon Eagle Falcon Ferret Finch Firefly Flamingo Fox Gazelle Gecko Giraffe Hamster Hedgehog Heron
		Ibis Iguana Jaguar Kangaroo Kestrel Koala Llama Lobster Lynx Magpie Marmot Meerkat Moose Narwhal Newt Ocelot
		Octopus Orca Osprey Otter Owl Panda Parrot Pelican Penguin Platypus Puffin Quokka Rabbit Robin Salmon
		Seahorse Sparrow Tiger Toucan Turtle Wombat Zebra`)
	botNames = strings.Fields(`Beep Bolt Boop Chip Circuit Clank Cog Diode Fuse Gadget Gizmo Pixel Ratchet Rivet
		Servo Socket Sparky Sprocket Tinker Volt Watt Whirr Widget Zap`)
)

func pick(words []string, random *rand.Rand) string { return words[random.IntN(len(words))] }

func generatedName(random *rand.Rand) string {
	return pick(adjectives, random) + " " + pick(animals, random)
}
