// Starts Bluesky's own server software on loopback, with invented accounts. Run it in the folder of its node_modules.
// It prints what it holds as a line of JSON. For a line on its input it deletes and adds something, and prints again.
import dns from 'node:dns'
import net from 'node:net'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

// Left alone, its servers listen on every interface, and look up unknown handles in the DNS.
const listen = net.Server.prototype.listen
net.Server.prototype.listen = function (first, ...rest) {
  const options = typeof first === 'object' ? first : { port: first }
  return listen.call(this, { ...options, host: '127.0.0.1' }, ...rest.filter((own) => typeof own === 'function'))
}
const connect = net.Socket.prototype.connect
net.Socket.prototype.connect = function (...given) {
  const [first, second] = given.flat()
  const host = (typeof first === 'object' ? first.host : typeof second === 'string' && second) || 'localhost'
  if (!['localhost', '127.0.0.1'].includes(host)) refuse(host)
  return connect.apply(this, given)
}
dns.promises.resolveTxt = dns.promises.Resolver.prototype.resolveTxt = async (name) => refuse(name)
dns.setDefaultResultOrder('ipv4first')

function refuse(host) {
  console.error(`Refused to contact ${host}`)
  throw new Error(`${host} is not on this machine`)
}

const { TestNetwork } = await import(pathToFileURL('node_modules/@atproto/dev-env/dist/index.js'))
const network = await TestNetwork.create({ dbPostgresSchema: 'live' })
const seeder = network.getSeedClient()

const TOPICS = ['Birds', 'Astronomy', 'Cooking', 'Cycling']
const PASSWORD = 'an-invented-password'
const people = []
const lists = {}
const createdAt = new Date().toISOString()
let keys = 0
let state = 1

const random = () => (state = (state * 48271) % 2147483647) / 2147483647
const newKey = () => '3m' + [...(++keys).toString(26).padStart(11, '0')].map((digit) => letter(digit)).join('')
const letter = (digit) => String.fromCharCode(97 + parseInt(digit, 26))

function create(repo, collection, value, rkey = newKey()) {
  const write = { $type: 'com.atproto.repo.applyWrites#create', collection, rkey }
  return { ...write, value: { $type: collection, createdAt, ...value }, uri: `at://${repo}/${collection}/${rkey}` }
}

async function apply(repo, writes) {
  const options = { encoding: 'application/json', headers: seeder.getHeaders(repo) }
  await seeder.agent.com.atproto.repo.applyWrites({ repo, writes: writes.map(({ uri, ...write }) => write) }, options)
}

async function remove(uri) {
  const [repo, collection, rkey] = uri.split('/').slice(2)
  await apply(repo, [{ $type: 'com.atproto.repo.applyWrites#delete', collection, rkey }])
}

async function addList(owner, name, purpose, members) {
  const isPack = purpose === 'referencelist'
  const details = { name: isPack ? 'n/a' : name, purpose: `app.bsky.graph.defs#${purpose}` }
  const list = create(owner, 'app.bsky.graph.list', details)
  const items = members.map((subject) => create(owner, 'app.bsky.graph.listitem', { subject, list: list.uri }))
  const packs = isPack ? [create(owner, 'app.bsky.graph.starterpack', { name, list: list.uri })] : []
  await apply(owner, [list, ...items, ...packs])
  const byMember = Object.fromEntries(items.map((item) => [item.value.subject, item.uri]))
  return (lists[list.uri] = { uri: list.uri, owner, name, purpose, pack: packs[0]?.uri, items: byMember })
}

for (let at = 0; at < 112; at++) {
  const handle = `person-${at}.test`
  const { did } = await seeder.createAccount(handle, { handle, email: `p${at}@example.com`, password: PASSWORD })
  const labels = { $type: 'com.atproto.label.defs#selfLabels', values: [{ val: '!no-unauthenticated' }] }
  const profile = { displayName: `Person ${at}`, description: TOPICS[at % 4], ...(at === 7 && { labels }) }
  const post = create(did, 'app.bsky.feed.post', { text: `Post ${at} on #${TOPICS[at % 4]}` })
  const follows = people.slice(-2).map((subject) => create(did, 'app.bsky.graph.follow', { subject }))
  await apply(did, [create(did, 'app.bsky.actor.profile', profile, 'self'), post, ...follows])
  people.push(did)
}
const onTopic = (at, share) => people.filter((_, other) => other !== at && other % 4 === at % 4 && random() < share)
const first = await addList(people[0], 'Nature and hobbies', 'referencelist', people.slice(1))
const own = []
for (let at = 1; at <= 40; at++) {
  own.push(await addList(people[at], TOPICS[at % 4], at % 3 ? 'referencelist' : 'curatelist', onTopic(at, 0.4)))
}
for (let at = 0; at < 103; at++) {
  await addList(people[44], `Birds ${at}`, 'referencelist', [people[48 + 4 * (at % 16)]])
}
await addList(people[2], 'Spammers', 'modlist', people.slice(100))
await seeder.block(people[9], people[0])
await remove(first.items[people[111]])
delete first.items[people[111]]

async function tell() {
  await network.processAll(120_000)
  const servers = { appview: network.bsky.url, pds: network.pds.url }
  const special = { opted_out: people[7], blocker: people[9], password: PASSWORD }
  console.log(JSON.stringify({ ...servers, ...special, first: first.uri, lists }))
}

await tell()
for await (const _ of createInterface({ input: process.stdin })) {
  const gone = own.shift()
  await remove(gone.pack ?? gone.uri)
  delete lists[gone.uri]
  const [member, item] = Object.entries(own.at(-1).items).at(-1)
  await remove(item)
  delete own.at(-1).items[member]
  await addList(people[50], 'Baking', 'referencelist', people.slice(60, 63))
  await tell()
}
process.exit()
