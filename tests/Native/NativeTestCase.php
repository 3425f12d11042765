<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Flow;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

abstract class NativeTestCase extends FlowTestCase
{
    protected function setUp(): void
    {
        self::requireExtension();
    }

    protected static function native(): Flow
    {
        return data_frame(config_builder()->backend(new RustBackend()));
    }

    /** A row of the manual's table of what runs in PHP. */
    protected static function listedInManual(string $part): string
    {
        $section = explode('## What runs in PHP', file_get_contents(__DIR__ . '/../../docs/memory-and-threads.md'))[1];
        self::assertSame(1, preg_match("/^\\| {$part} \\| (.*) \\|$/m", $section, $row));

        return $row[1];
    }

    /** What a method of Jobs prints in a new PHP process. Its argument is this test's folder. */
    protected function inChild(string $job, array $environment = []): string
    {
        $root = dirname(__DIR__, 2);
        $code = sprintf(
            'require %s; (new %s($argv[1]))->%s();',
            var_export("{$root}/vendor/autoload.php", true),
            Jobs::class,
            $job,
        );

        return $this->alone($code, environment: $environment);
    }

    /** What some code prints in a new PHP process that has nothing but the extension. */
    protected function alone(string $code, array $settings = [], array $environment = []): string
    {
        $settings = ['extension=' . Php::extension(), 'display_errors=1', 'log_errors=0', ...$settings];
        $settings = array_map(static fn(string $setting): string => "-d{$setting}", $settings);
        $pipes = [];
        $process = proc_open(
            [PHP_BINARY, ...$settings, '-r', $code, $this->path()],
            [1 => ['pipe', 'w'], 2 => ['redirect', 1]],
            $pipes,
            env_vars: $environment + array_diff_key(getenv(), ['FLOW_THREADS' => true]),
        );
        $output = stream_get_contents($pipes[1]);
        proc_close($process);

        return trim($output);
    }
}
