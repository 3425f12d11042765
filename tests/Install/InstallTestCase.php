<?php

declare(strict_types=1);

namespace Flow\Tests\Install;

use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;

/** Runs commands in an empty folder. `flow-native` gets a PHP whose ini/ and extensions/ are in that folder. */
abstract class InstallTestCase extends FlowTestCase
{
    protected const ROOT = __DIR__ . '/../..';

    protected function setUp(): void
    {
        $this->file('ini/00-place.ini', "extension_dir={$this->path('extensions')}\n");
    }

    protected static function version(): string
    {
        return json_decode(file_get_contents(self::ROOT . '/composer.json'))->version;
    }

    /** The content of the real extension. */
    protected static function engine(): string
    {
        self::requireExtension();

        return file_get_contents(Php::extension());
    }

    /** The content of a build of impostor.c. */
    protected function impostor(string ...$macros): string
    {
        $includes = explode(' ', trim($this->succeed([dirname(PHP_BINARY) . '/php-config', '--includes'])));
        $this->succeed([
            ...['cc', '-shared', '-fPIC', '-D_GNU_SOURCE', ...$includes, ...$macros],
            ...(PHP_OS === 'Darwin' ? ['-undefined', 'dynamic_lookup'] : []),
            ...[__DIR__ . '/impostor.c', '-o', 'impostor.so'],
        ]);

        return file_get_contents($this->path('impostor.so'));
    }

    /** Requires this exit status, and output that holds every fragment. */
    protected function assertCommand(array $arguments, int $status, array $fragments, array $environment = []): string
    {
        [$actual, $output] = $this->execute(
            [...Php::command(false, ['display_errors' => '1']), self::ROOT . '/bin/flow-native', ...$arguments],
            $environment + ['PHP_INI_SCAN_DIR' => $this->path('ini')],
        );

        self::assertSame($status, $actual, $output);
        self::assertDoesNotMatchRegularExpression('/(Warning|Notice|Deprecated): .* on line [1-9]/', $output);

        foreach ($fragments as $fragment) {
            self::assertStringContainsString($fragment, $output);
        }

        return $output;
    }

    protected function succeed(array $command, array $environment = []): string
    {
        [$status, $output] = $this->execute($command, $environment);

        self::assertSame(0, $status, $output);

        return $output;
    }

    private function execute(array $command, array $environment): array
    {
        $pipes = [];
        $process = proc_open(
            // proc_open() would drop a variable that is empty.
            [
                'env',
                ...array_map(static fn($name) => "{$name}={$environment[$name]}", array_keys($environment)),
                ...$command,
            ],
            [['null'], ['pipe', 'w'], ['redirect', 1]],
            $pipes,
            $this->path(),
        );
        $output = stream_get_contents($pipes[1]);

        return [proc_close($process), $output];
    }
}
