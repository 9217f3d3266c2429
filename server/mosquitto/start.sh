#!/bin/sh
# Starts Mosquitto for Battle Range. The first start makes the game server's password.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
secrets=${SECRETS:-/secrets}   # server.password is left here, for the game server to read
listener=${LISTENER:-1883}     # a port, and optionally an address to bind
broker_user=${BROKER_USER:-mosquitto}
server_user=${SERVER_USER:-10001}

run="$secrets/broker"
mkdir -p "$run"
chmod 755 "$secrets"
umask 077

if [ ! -s "$secrets/server.password" ]; then
    od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > "$secrets/server.password.new"
    mv "$secrets/server.password.new" "$secrets/server.password"
fi
rm -f "$run/passwords"
printf 'server:%s\n' "$(cat "$secrets/server.password")" > "$run/passwords"
mosquitto_passwd -U "$run/passwords"
cp "$here/acl" "$run/acl"
# The listener comes first: a listener's option before it would open a second one, on port 1883.
cat - "$here/mosquitto.conf" > "$run/mosquitto.conf" <<END
user $broker_user
acl_file $run/acl
password_file $run/passwords
listener $listener
END

# Mosquitto warns of a file whose group is not its own, and means to refuse one in future.
chown -R "$broker_user:$(id -g "$broker_user")" "$run"
chown "$server_user" "$secrets/server.password"
exec mosquitto -c "$run/mosquitto.conf"
