package account

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"parlor/domain"
)

// Limits on passwords.
const (
	MinPasswordLength = 8
	maxPasswordLength = 256
	// maxLoginBytes is more than any username and password take, however they are encoded.
	maxLoginBytes = 8 << 10
)

// hashCost is Argon2id's parameters. Each hash carries its own, so they can be
// raised without locking anyone out.
type hashCost struct {
	memoryKiB uint32
	passes    uint32
	lanes     uint8
}

var passwordCost = hashCost{memoryKiB: 19 << 10, passes: 2, lanes: 1}

const (
	hashParameters = "m=%d,t=%d,p=%d"
	saltBytes      = 16
	hashBytes      = 32
)

// checkNewPassword refuses a password that may not be set.
func checkNewPassword(field, password string) error {
	n := utf8.RuneCountInString(norm.NFC.String(password))
	switch {
	case n < MinPasswordLength:
		return domain.BadField(field, "refusal.tooShort", "Least", MinPasswordLength)
	case n > maxPasswordLength:
		return domain.BadField(field, "refusal.tooLong", "Count", n, "Most", maxPasswordLength)
	}
	return nil
}

// hashPassword returns a salted hash in the usual $argon2id$ form.
func hashPassword(password string) string {
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	return passwordCost.hash(password, salt)
}

// hash normalises first, because keyboards differ in how they encode an accent.
func (c hashCost) hash(password string, salt []byte) string {
	sum := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKiB, c.lanes, hashBytes)
	encode := base64.RawStdEncoding.EncodeToString
	parameters := fmt.Sprintf(hashParameters, c.memoryKiB, c.passes, c.lanes)
	return fmt.Sprintf("$argon2id$v=%d$%s$%s$%s", argon2.Version, parameters, encode(salt), encode(sum))
}

// passwordMatches takes as long without a hash as with one, so that a missing
// account does not show in the time.
func passwordMatches(password, hash string) bool {
	cost, salt, ok := parseHash(hash)
	if !ok {
		hashPassword(password)
		return false
	}
	return subtle.ConstantTimeCompare([]byte(cost.hash(password, salt)), []byte(hash)) == 1
}

func parseHash(hash string) (cost hashCost, salt []byte, ok bool) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		return cost, nil, false
	}
	if _, err := fmt.Sscanf(parts[3], hashParameters, &cost.memoryKiB, &cost.passes, &cost.lanes); err != nil {
		return cost, nil, false
	}
	salt, err := base64.RawStdEncoding.DecodeString(parts[4])
	return cost, salt, err == nil && cost.passes > 0 && cost.lanes > 0
}
