# For Bash to source. It turns the race detector on for every go command, so that each package is compiled once.

# Parlor has no unsafe pointers to check.
common='-dwarf=false -d=checkptr=0'
GOFLAGS="$(go env GOFLAGS) -race '-gcflags=all=$common'"

# SQLite's translated C keeps its memory outside Go's heap, where the detector sees nothing. Its driver is instrumented.
GOFLAGS+=" '-gcflags=modernc.org/...=$common -race=false' '-gcflags=modernc.org/sqlite=$common'"

# These libraries work on memory of their own, and instrumenting them makes them ten times slower.
# Without inlining and intrinsics, the detector still sees their locks, their atomics and all that they touch by reflection.
uninstrumented=(
  # Parsers, codecs and arithmetic
  compress/flate encoding/json encoding/xml html/template image/... path regexp/... strconv text/template/... unicode/...
  crypto/pbkdf2 crypto/internal/fips140/{hmac,pbkdf2,sha256}
  github.com/klauspost/compress/{flate,s2} github.com/rivo/uniseg github.com/tdewolff/... github.com/xuri/...
  golang.org/x/crypto/argon2 golang.org/x/image/... golang.org/x/text/unicode/... gonum.org/... google.golang.org/protobuf/... rsc.io/qr/...
  # Servers that are reached through connections
  github.com/nats-io/nats-server/... github.com/letsencrypt/... github.com/miekg/dns github.com/zitadel/... go.opentelemetry.io/...
  # The tests' own tools
  github.com/anishathalye/porcupine github.com/chromedp/... github.com/go-json-experiment/... github.com/santhosh-tekuri/...
)
for packages in "${uninstrumented[@]}"; do
  GOFLAGS+=" '-gcflags=$packages=$common -race=false -l -d=ssa/intrinsics/off'"
done
export GOFLAGS

# Each process would wait a second as it ends.
export GORACE=atexit_sleep_ms=0
