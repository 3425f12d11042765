<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use FilesystemIterator;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Flow;
use Flow\ETL\Values\Column\Backend;
use PHPUnit\Framework\TestCase;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;
use Throwable;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

/** Runs a test on the backend that FLOW_TEST_BACKEND names: `php` (the default) or `rust`. */
abstract class FlowTestCase extends TestCase
{
    private ?string $scratch = null;

    protected function tearDown(): void
    {
        if ($this->scratch === null) {
            return;
        }

        $entries = new RecursiveIteratorIterator(
            new RecursiveDirectoryIterator($this->scratch, FilesystemIterator::SKIP_DOTS),
            RecursiveIteratorIterator::CHILD_FIRST,
        );

        foreach ($entries as $path => $entry) {
            $entry->isDir() && !$entry->isLink() ? rmdir($path) : unlink($path);
        }

        rmdir($this->scratch);
    }

    protected static function backend(): Backend
    {
        return Php::backend();
    }

    protected static function config(): ConfigBuilder
    {
        return config_builder()->backend(self::backend());
    }

    protected static function flow(): Flow
    {
        return data_frame(self::config());
    }

    protected static function requireExtension(): void
    {
        if (!extension_loaded('flow_php')) {
            self::markTestSkipped('Needs the flow_php extension.');
        }
    }

    /** A path in the public test files that FLOW_CORPUS points to. */
    protected static function corpus(string $path): string
    {
        $root = (string) getenv('FLOW_CORPUS');

        if (!is_dir($root)) {
            self::markTestSkipped('Set FLOW_CORPUS to the folder of public test files.');
        }

        return "{$root}/{$path}";
    }

    /** Requires an exception of this class whose message holds every fragment, and returns it. */
    protected static function assertFails(string $class, string|array $fragments, callable $action): Throwable
    {
        try {
            $action();
        } catch (Throwable $thrown) {
            self::assertInstanceOf($class, $thrown, (string) $thrown);

            foreach ((array) $fragments as $fragment) {
                self::assertStringContainsString($fragment, $thrown->getMessage());
            }

            return $thrown;
        }

        self::fail("Expected {$class}, but nothing was thrown.");
    }

    /** A path in this test's own folder, which is removed afterwards. */
    protected function path(string $name = ''): string
    {
        if ($this->scratch === null) {
            $this->scratch = realpath(sys_get_temp_dir()) . '/flow-test-' . bin2hex(random_bytes(6));
            mkdir($this->scratch);
        }

        return rtrim("{$this->scratch}/{$name}", '/');
    }

    protected function file(string $name, string $content): string
    {
        $path = $this->path($name);

        if (!is_dir(dirname($path))) {
            mkdir(dirname($path), recursive: true);
        }

        file_put_contents($path, $content);

        return $path;
    }
}
