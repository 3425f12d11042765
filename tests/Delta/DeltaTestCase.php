<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Closure;
use DateTimeInterface;
use FilesystemIterator;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Schema;
use Flow\Tests\Support\FlowTestCase;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_array;

abstract class DeltaTestCase extends FlowTestCase
{
    protected function setUp(): void
    {
        self::requireExtension();
    }

    /** @return list<array> the actions of this kind in a commit */
    protected static function actions(string $table, int $version, string $kind): array
    {
        $lines = file(sprintf('%s/_delta_log/%020d.json', $table, $version));

        return array_column(array_map(static fn(string $line): array => json_decode($line, true), $lines), $kind);
    }

    /** Commits by hand, as another program would. */
    protected static function commit(string $table, array ...$actions): void
    {
        $version = (int) basename(max(glob("{$table}/_delta_log/*.json"))) + 1;
        $lines = array_map(static fn(array $action): string => json_encode($action) . "\n", $actions);
        file_put_contents(sprintf('%s/_delta_log/%020d.json', $table, $version), $lines);
    }

    /** Commits the metadata of version 0 with other properties, and other fields if a closure gives them. */
    protected static function alter(string $table, array $properties = [], ?Closure $fields = null): void
    {
        [$metadata] = self::actions($table, 0, 'metaData');
        $schema = json_decode($metadata['schemaString'], true);
        $schema['fields'] = $fields === null ? $schema['fields'] : $fields($schema['fields']);
        $metadata['configuration'] = (object) ($properties + $metadata['configuration']);
        self::commit($table, ['metaData' => ['schemaString' => json_encode($schema)] + $metadata]);
    }

    /** @return list<string> every file below a directory, hidden ones too */
    protected static function files(string $directory): array
    {
        $files = new RecursiveIteratorIterator(new RecursiveDirectoryIterator(
            $directory,
            FilesystemIterator::SKIP_DOTS,
        ));
        $names = array_map(static fn(string $path): string => substr(
            $path,
            strlen($directory) + 1,
        ), array_keys(iterator_to_array($files)));
        sort($names);

        return $names;
    }

    /** @return list<int> sorted */
    protected static function ids(string|Extractor|DataFrame $source): array
    {
        $ids = self::read($source)->select('id')->fetch()->reduceToArray('id');
        sort($ids);

        return $ids;
    }

    protected static function read(string|Extractor|DataFrame $source): DataFrame
    {
        return $source instanceof DataFrame
            ? $source
            : self::flow()->read(is_string($source) ? from_delta($source) : $source);
    }

    /** By id, with dates as text. */
    protected static function rows(string|Extractor|DataFrame $source): array
    {
        $rows = self::read($source)->sortBy('id')->fetch()->toArray();
        array_walk_recursive($rows, static function (mixed &$value): void {
            $value = $value instanceof DateTimeInterface ? $value->format('Y-m-d H:i:s.u') : $value;
        });

        return $rows;
    }

    /** A path appends. */
    protected static function write(array $rows, string|Loader $to, ?Schema $schema = null): void
    {
        self::read(from_array($rows, $schema))
            ->write(is_string($to) ? to_delta($to)->saveMode(append()) : $to)
            ->run();
    }

    /** A copy of one of the tables that tests/Interop/delta_samples.py has written with deltalake and Sail. */
    protected function sample(string $name, ?string $as = null): string
    {
        foreach (self::files(__DIR__ . "/tables/{$name}") as $file) {
            $this->file(($as ?? $name) . "/{$file}", file_get_contents(__DIR__ . "/tables/{$name}/{$file}"));
        }

        return $this->path($as ?? $name);
    }

    /** A new table with one commit for each list of rows. */
    protected function table(array ...$commits): string
    {
        $table = $this->path('t' . bin2hex(random_bytes(3)));

        foreach ($commits as $rows) {
            self::write($rows, $table);
        }

        return $table;
    }
}
