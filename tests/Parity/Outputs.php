<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use FilesystemIterator;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Storage\Memory\ArrayMemory;
use Flow\Tests\Parity\User\Listener;
use Flow\Tests\Parity\User\Recorder;
use Flow\Tests\Spill\CountingStorage;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\to_array;
use function Flow\Floe\DSL\from_floe;

/** Makes the places that a pipeline writes to, and empties them after each run. */
final class Outputs
{
    /** @var list<Closure(): mixed> each gives what one place in memory holds, and empties it */
    private array $takers = [];

    private int $files = 0;

    public function __construct(
        private readonly Dice $dice,
        private readonly string $directory,
    ) {}

    /** @param list<string> $columns those that may partition the files */
    public function loader(array $columns): Part
    {
        $file = fn() => $this->file($columns);

        return $this->dice->pick([$file, $file, $file, $this->array(...), $this->memory(...), $this->recorder(...)])();
    }

    /** @param list<string> $columns */
    public function file(array $columns): Part
    {
        $dice = $this->dice;
        [$function, $extension] = $dice->pick([
            ['Flow\ETL\Adapter\CSV\to_csv', 'csv'],
            ['Flow\ETL\Adapter\CSV\to_csv', 'csv'],
            ['Flow\ETL\Adapter\JSON\to_json_lines', 'jsonl'],
            ['Flow\ETL\Adapter\JSON\to_json', 'json'],
            ['Flow\Floe\DSL\to_floe', 'floe'],
            ...(
                extension_loaded('flow_php')
                    ? [
                        ['Flow\ETL\Adapter\Parquet\to_parquet', 'parquet'],
                        ['Flow\ETL\Adapter\Arrow\to_arrow',     'arrow'],
                    ] : []
            ),
        ]);
        $path = $this->files++ . "/part.{$extension}";
        $loader = new Part(
            $function("{$this->directory}/{$path}"),
            basename(strtr($function, '\\', '/')) . "('{$path}')",
        );

        if ($extension === 'csv' && $dice->chance(30)) {
            $loader = $loader->then('withDecimalSeparator', Part::constant(','));
        }

        if ($extension === 'csv' && $dice->chance(20)) {
            $loader = $loader->then('withEncoding', Part::constant($dice->pick(['UTF-8', 'UTF-16', 'ISO-8859-2'])));
        }

        return $columns !== [] && $dice->chance(30)
            ? $loader->then('partitionBy', Part::constant($dice->pick($columns)), Part::constant($dice->chance(30)))
            : $loader;
    }

    /** @return list<Part> the arguments of `cache()` */
    public function cache(): array
    {
        $storage = new CountingStorage();
        $this->takers[] = static function () use ($storage): ?array {
            $rows = $storage->entries === [] ? null : data_frame()->read(from_cache('rows', cache: $storage))->fetch();
            $storage->entries = [];

            return $rows?->toArray();
        };

        return [Part::constant('rows'), Part::constant($this->dice->pick([null, 4])), new Part($storage, 'storage')];
    }

    public function handler(): Part
    {
        $patience = $this->dice->pick([3, 1000, 1000]);
        $listener = new Listener($patience);
        $this->takers[] = $listener->take(...);

        return new Part($listener, "new Listener({$patience})");
    }

    /** For `withCorruptedRecords()`, whose batches are each engine's own. These two take any bytes. */
    public function rejects(): Part
    {
        return $this->dice->chance(70)
            ? $this->array()
            : new Part(to_csv("{$this->directory}/rejects-" . $this->files++ . '/part.csv'), 'to_csv()');
    }

    /** References only ever gain columns, so a later run shows just the ones that it adds. */
    public function references(): Part
    {
        $references = Part::dsl('refs');
        $this->takers[] = $references->value->names(...);

        return $references;
    }

    /** @return array<int, mixed> */
    public function takeMemory(bool $rounds): array
    {
        return Plain::of(array_map(static fn(Closure $take) => $take(), $this->takers), $rounds);
    }

    /** @return array<string, list<mixed>> the contents of the files in each directory */
    public function takeFiles(bool $rounds): array
    {
        $files = [];
        $entries = is_dir($this->directory)
            ? new RecursiveIteratorIterator(
                new RecursiveDirectoryIterator($this->directory, FilesystemIterator::SKIP_DOTS),
                RecursiveIteratorIterator::CHILD_FIRST,
            )
            : [];

        foreach ($entries as $path => $entry) {
            if ($entry->isFile()) {
                $files[$entries->getSubPath()][] = self::content($path, $rounds);
            }

            $entry->isDir() ? rmdir($path) : unlink($path);
        }

        ksort($files, SORT_STRING);

        return $files;
    }

    private static function content(string $path, bool $rounds): array|string
    {
        $rows = static fn(Extractor $file) => Plain::of(data_frame()->read($file)->fetch()->toArray(), $rounds);

        return match (true) {
            str_ends_with($path, '.arrow') => $rows(from_arrow($path)),
            str_ends_with($path, '.parquet') => $rows(from_parquet($path)),
            !$rounds => file_get_contents($path),
            str_ends_with($path, '.floe') => $rows(from_floe($path)),
            default => Plain::rounded(file_get_contents($path)),
        };
    }

    private function array(): Part
    {
        $rows = [];
        $this->takers[] = static function () use (&$rows): array {
            return array_splice($rows, 0);
        };

        return new Part(to_array($rows), 'to_array($rows)');
    }

    private function memory(): Part
    {
        [$memory, $seen] = [new ArrayMemory(), 0];
        $this->takers[] = static function () use ($memory, &$seen): array {
            $rows = array_slice($memory->dump(), $seen);
            $seen += count($rows);

            return $rows;
        };

        return Part::dsl('to_memory', new Part($memory, '$memory'));
    }

    private function recorder(): Part
    {
        $refuses = Part::constant($this->dice->chance(20));
        $recorder = new Recorder($refuses->value);
        $this->takers[] = $recorder->take(...);

        return new Part($recorder, "new Recorder({$refuses->text})");
    }
}
