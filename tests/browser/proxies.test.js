// A contest behind Debian's nginx and Caddy, set up as docs/server.md says, with TLS from a test CA.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';

import { eventually } from './browser.js';
import { JOIN_CODE, press, says, serveContest, stopAfter, useVisitors } from './live.js';
import { binary, scratch, write } from './minos.js';

const visit = useVisitors();
const manual = readFileSync(new URL('../../docs/server.md', import.meta.url), 'utf8');
/** The longer ones pass the server's limit on a request's headers, which must not apply to an idle connection. */
const PAUSES_MS = [0, 2000, 10_200, 11_500];

function makeCertificates() {
  const make = (name, ...more) => execFileSync('openssl', [
    'req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', `/CN=${name}`,
    '-keyout', scratch(`${name}.key`), '-out', scratch(`${name}.pem`), ...more,
  ], { stdio: 'ignore' });
  make('ca');
  make('site', '-CA', scratch('ca.pem'), '-CAkey', scratch('ca.key'),
    '-addext', 'subjectAltName=IP:127.0.0.1', '-addext', 'basicConstraints=CA:FALSE');
}

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** The manual's block in this language, with this machine's names in place of its own. */
function fromManual(language, server) {
  return manual.split(`\`\`\`${language}\n`)[1].split('```')[0]
    .replace('127.0.0.1:8080', new URL(server.url).host)
    .replace('/etc/ssl/example.org.pem', scratch('site.pem'))
    .replace('/etc/ssl/example.org.key', scratch('site.key'));
}

const PROXIES = {
  nginx(server, port) {
    const uses = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
    const folders = uses.map((use) => `${use}_temp_path ${scratch(use)};`);
    const site = fromManual('nginx', server)
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replace('proxy_params', '/etc/nginx/proxy_params');
    const file = write('nginx.conf', `daemon off; master_process off; pid ${scratch('nginx.pid')}; events {}
      http { access_log off; ${folders.join(' ')} ${site} }`);
    return spawn('/usr/sbin/nginx', ['-e', 'stderr', '-c', file], { stdio: 'inherit' });
  },
  caddy(server, port) {
    const site = fromManual('caddyfile', server)
      .replace('example.org {', `https://127.0.0.1:${port} {\nbind 127.0.0.1`);
    const file = write('Caddyfile', `{\nadmin off\nauto_https off\n}\n${site}`);
    const env = { ...process.env, XDG_CONFIG_HOME: scratch('caddy'), XDG_DATA_HOME: scratch('caddy') };
    return spawn('caddy', ['run', '--adapter', 'caddyfile', '--config', file], { env, stdio: 'ignore' });
  },
};

/** Gives the status of a POST. */
async function post(address, token, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const sent = request(address, { method: 'POST', headers, ca: readFileSync(scratch('ca.pem')) }).end(body);
  const [answer] = await once(sent, 'response');
  return answer.resume().statusCode;
}

for (const [name, startProxy] of Object.entries(PROXIES)) {
  test(`behind ${name}, a browser and the command both submit, and no pause loses a request`, async (t) => {
    makeCertificates();
    const server = await serveContest(t, 'timing');
    const port = await freePort();
    const proxy = startProxy(server, port);
    stopAfter(t, () => proxy.kill('SIGKILL'));
    const site = `https://127.0.0.1:${port}/maze/`;
    await eventually(async () => assert.equal(await post(`${site}api/team/choice`, 'none', '{}'), 401));

    const page = await visit(t, `${site}?${new URLSearchParams({ code: JOIN_CODE })}`, { ignoreHTTPSErrors: true });
    await page.fill('#team-name', 'Owls');
    await press(page, 'Join');
    const link = await page.getByLabel('Private link', { exact: true }).inputValue();
    await page.getByRole('link', { name: 'Open the editor' }).click();
    await press(page, 'Submit');
    await says(page, '#receipt', /Ranked/);

    // Random bytes do not shrink, and this many of them bring the module to just under 8MiB.
    const padding = randomBytes((8 << 20) - 1000);
    const size = padding.length + 1;
    const sizeBytes = [0, 7, 14, 21].map((shift) => ((size >> shift) & 127) | (shift < 21 ? 128 : 0));
    const waiter = Buffer.from('0061736d010000000105016000017f03020100070801047374657000000a06010400417f0b', 'hex');
    const module = write('large.wasm', Buffer.concat([waiter, Buffer.from([0, ...sizeBytes, 0]), padding]));
    const submit = (env) => promisify(execFile)(binary, ['submit', module, '--to', link], { env });
    await assert.rejects(submit({}), /certificate/);
    assert.match((await submit({ SSL_CERT_FILE: scratch('ca.pem') })).stdout, /#2 passed/);

    await page.close();
    const token = new URL(link).searchParams.get('token');
    for (const milliseconds of PAUSES_MS) {
      await pause(milliseconds);
      const choose = () => post(`${site}api/team/choice`, token, '{}');
      assert.deepEqual(await Promise.all([choose(), choose(), choose()]), [200, 200, 200]);
    }
  });
}
