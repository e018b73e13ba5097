package room

// The limits of a room. Lengths are in characters.
const (
	// MaxMatches is how many matches a room can have.
	MaxMatches = 10_000
	// MaxPeople is how many people a room can know, over all its matches.
	MaxPeople = 500_000
	// maxTrustedPeople replaces it in a room that the operator trusts.
	maxTrustedPeople = 2_000_000
	// MaxGuests is the most guests on a room's list.
	MaxGuests = 50_000
	// MaxBots is the most bots in one match.
	MaxBots = 200

	maxLinks           = 50_000
	maxLinksAtOnce     = 10_000
	maxLinkUses        = 100_000
	maxReferenceLength = 200
	maxDenyEntries     = 1000
	// maxOwnRenames is how often a player can change their own name in one match.
	maxOwnRenames = 5
	// maxCrew bounds the crew links that work at one time.
	maxCrew = 20

	// CodeLength is the length of a join code.
	CodeLength = 6
	// RecoveryCodeLength is the length of the code that moves a seat.
	RecoveryCodeLength = 8
	secretLength       = 24
)
