<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Closure;
use FilesystemIterator;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

use function Flow\ETL\DSL\from_array;

/** For tests of trees of files. Paths are relative to the test's own folder, and `.ext` is the format's extension. */
abstract class DatasetTestCase extends FlowTestCase
{
    public static function formats(): iterable
    {
        return Formats::times(['' => []]);
    }

    /** A loader that does something once, when its first rows arrive. */
    protected static function during(Closure $action): Loader
    {
        return new class($action) implements Loader {
            public function __construct(
                private ?Closure $action,
            ) {}

            public function load(Rows $rows, Backend $backend): void
            {
                [$action, $this->action] = [$this->action, null];
                $action?->__invoke();
            }
        };
    }

    protected static function requireFunction(string $name): void
    {
        if (!function_exists($name)) {
            self::markTestSkipped("Needs {$name}().");
        }
    }

    protected static function write(array $rows, FileLoader $loader): void
    {
        self::flow()->read(from_array($rows))->write($loader)->run();
    }

    /** Requires exactly these files, hidden ones included, and these empty directories (with a final slash). */
    protected function assertTree(Format $format, array $expected): void
    {
        $actual = preg_replace('~-[0-9a-f]{16}(?=\.)~', '-RUN', $this->tree());

        self::assertEqualsCanonicalizing(array_map($format->name(...), $expected), $actual);
    }

    protected function ids(Format $format, string $path): array
    {
        return $this->read($format, $path)->fetch()->reduceToArray('id');
    }

    /** Makes one file for each path, holding one row whose id counts from 1. */
    protected function plant(Format $format, string ...$paths): void
    {
        foreach ($paths as $index => $path) {
            self::write([['id' => $index + 1]], $format->to($this->path('planted.ext')));
            $planted = $format->name($this->path('planted.ext'));
            $bytes = file_get_contents($planted);
            unlink($planted);
            $this->file($format->name($path), $bytes);
        }
    }

    protected function read(Format $format, string $path): DataFrame
    {
        return self::flow()->read($format->from($this->path($path)));
    }

    protected function tree(): array
    {
        $paths = [];
        $entries = new RecursiveIteratorIterator(
            new RecursiveDirectoryIterator($this->path(), FilesystemIterator::SKIP_DOTS),
            RecursiveIteratorIterator::SELF_FIRST,
        );

        foreach ($entries as $path => $entry) {
            if (!$entry->isDir() || count(scandir($path)) === 2) {
                $paths[] = substr($path, strlen($this->path()) + 1) . ($entry->isDir() ? '/' : '');
            }
        }

        sort($paths, SORT_STRING);

        return $paths;
    }
}
