<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use RuntimeException;

/** A server of this process's own. It lives in a temporary directory and listens only on a socket there. */
final class ServerProcess
{
    private const START_SECONDS = 120;

    public readonly string $directory;

    private $process;

    /**
     * @param ?string $user who runs it when the tests run as root
     * @param int $signal that ends it at once
     */
    public function __construct(
        private readonly string $name,
        private readonly ?string $user,
        private readonly int $signal,
    ) {
        // A socket's path holds about 100 bytes, and another user may have to reach it, so TMPDIR will not do.
        $this->directory = "/tmp/flow-{$name}-" . bin2hex(random_bytes(6));
        mkdir($this->directory, 0o700);
        $owner = getmypid();
        register_shutdown_function(fn() => getmypid() === $owner ? $this->stop() : null);
    }

    /** Debian keeps most of them off a user's PATH. */
    public static function find(string $program): ?string
    {
        $directories = [
            ...explode(PATH_SEPARATOR, (string) getenv('PATH')),
            ...array_reverse(glob('/usr/lib/postgresql/*/bin')),
            '/usr/sbin',
        ];
        $paths = array_map(static fn($directory) => "{$directory}/{$program}", $directories);

        return array_values(array_filter($paths, is_executable(...)))[0] ?? null;
    }

    public function run(string ...$command): void
    {
        if (proc_close($this->launch($command)) !== 0) {
            throw $this->failure();
        }
    }

    /** @param string $ready what it logs once it takes connections */
    public function serve(string $ready, string ...$command): void
    {
        $this->process = $this->launch($command);

        for ($deadline = time() + self::START_SECONDS; !str_contains($this->log(), $ready); usleep(20_000)) {
            if (time() > $deadline || !proc_get_status($this->process)['running']) {
                throw $this->failure();
            }
        }
    }

    /** setpriv replaces itself with the program, and has the kernel end that even if PHP is killed. */
    private function launch(array $command)
    {
        $user = trim(shell_exec('id -u')) === '0' ? $this->user : null;

        if ($user !== null) {
            chown($this->directory, $user);
        }

        $wrapper = [
            'setpriv',
            ...($user === null ? [] : ["--reuid={$user}", "--regid={$user}", '--clear-groups']),
            '--pdeathsig=KILL',
        ];
        $pipes = [];

        return proc_open(
            [...(self::find('setpriv') === null ? [] : $wrapper), ...$command],
            [['null'], ['file', "{$this->directory}/log", 'a'], ['redirect', 1]],
            $pipes,
            $this->directory,
        );
    }

    private function log(): string
    {
        return file_get_contents("{$this->directory}/log");
    }

    private function failure(): RuntimeException
    {
        return new RuntimeException("{$this->name} did not start:\n{$this->log()}");
    }

    private function stop(): void
    {
        if ($this->process !== null && proc_get_status($this->process)['running']) {
            proc_terminate($this->process, $this->signal);
            proc_close($this->process);
        }

        exec('rm -rf ' . escapeshellarg($this->directory));
    }
}
