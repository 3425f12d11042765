<?php

declare(strict_types=1);

namespace Flow\Tests\Docs;

use Flow\Tests\Database\DatabaseTestCase;
use Flow\Tests\Support\Php;

/** Runs PHP as a reader of the manual would: in a new process, in a folder that holds the sample data. */
abstract class DocsTestCase extends DatabaseTestCase
{
    protected const ROOT = __DIR__ . '/../..';

    /** The scripts use the default backend, which is the native one if they get the extension. */
    private bool $loadsExtension;

    protected function setUp(): void
    {
        $this->loadsExtension = self::backend()->isNative();

        foreach (glob(self::ROOT . '/examples/data/*') as $file) {
            copy($file, $this->path(basename($file)));
        }

        symlink(self::ROOT . '/vendor', $this->path('vendor'));
    }

    protected function loadExtension(): void
    {
        self::requireExtension();
        $this->loadsExtension = true;
    }

    /** Requires the script to succeed with no warning or deprecation, and returns what it printed. */
    protected function php(array $arguments, array $environment = []): string
    {
        $pipes = [];
        $process = proc_open(
            [
                ...Php::command($this->loadsExtension, [
                    'auto_prepend_file' => self::ROOT . '/tests/Support/watch-deprecations.php',
                    'display_errors' => 'stderr',
                    'log_errors' => '0',
                ]),
                ...$arguments,
            ],
            [['null'], ['pipe', 'w'], ['file', $this->path('.stderr'), 'w']],
            $pipes,
            $this->path(),
            $environment + getenv(),
        );
        $output = stream_get_contents($pipes[1]);
        $status = proc_close($process);

        self::assertSame('', file_get_contents($this->path('.stderr')), $output);
        self::assertSame(0, $status, $output);

        return $output;
    }
}
