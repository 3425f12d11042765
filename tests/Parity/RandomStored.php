<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Schema;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** JSON and Floe sources, written by the PHP backend. */
final class RandomStored
{
    /**
     * @param Closure(): Schema $schema
     * @param Closure(Schema): array $rows at least one
     */
    public function __construct(
        private readonly Dice $dice,
        private readonly string $directory,
        private readonly Closure $schema,
        private readonly Closure $rows,
    ) {}

    public function floe(): Part
    {
        $schema = ($this->schema)();

        foreach ($this->dice->some(['a', 'PL', '__HIVE_DEFAULT_PARTITION__'], 3) as $region) {
            self::write(($this->rows)($schema), $schema, to_floe("{$this->directory}/set/region={$region}/part.floe"));
        }

        return $this->batched(new Part(from_floe("{$this->directory}/set"), "from_floe({$schema->toString()})"));
    }

    public function json(): Part
    {
        $schema = ($this->schema)();
        $path = "{$this->directory}/input.json";
        self::write($this->writable($schema), $schema, to_json($path, $this->dice->pick([0, JSON_PRETTY_PRINT])));

        return $this->typed(new Part(from_json($path), "from_json({$schema->toString()})"), $schema);
    }

    public function jsonLines(): Part
    {
        $schema = ($this->schema)();
        $path = "{$this->directory}/input.jsonl";
        $flags = $this->dice->pick([0, JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION]);
        self::write($this->writable($schema), $schema, to_json_lines($path)->withFlags($flags));
        $lines = file($path, FILE_IGNORE_NEW_LINES);
        $odd = $this->dice->chance(50)
            ? $this->dice->pick([
                ' ',
                '{}',
                '[]',
                '{"int":1',
                '{"int":1} x',
                '{"new":1}',
                '{"int":01}',
                '{"text":"\ud800"}',
                "{\"text\":\"\xFF\"}",
                '{"text":1.50,"int":-0}',
                '{"text":"a","int":1,"int":2}',
                '{"text":"a","int":2.0}',
                '{"text":"a","int":1.5}',
                '{"text":"a","int":"7"}',
                '{"text":"a","int":9223372036854775808}',
                '{"text":"a","int":1,"float":9007199254740993}',
                '{"text":"a","int":1,"float":0.123456789012345678901}',
                '{"text":"a","int":1,"price":1.5}',
                ' { "\u0074ext" : "a" , "int" : 1 } ',
            ]) : '';
        array_splice($lines, $this->dice->between(1, count($lines)), 0, [$odd]);
        file_put_contents($path, implode($this->dice->pick(["\n", "\r\n"]), $lines));

        return $this->typed(
            new Part(
                from_json_lines($path),
                "from_json_lines({$schema->toString()}, with the line " . Part::constant($odd)->text . ')',
            ),
            $schema,
        );
    }

    private function batched(Part $source): Part
    {
        return $source->then('withBatchSize', Part::constant($this->dice->pick([3, 1000])));
    }

    private function typed(Part $source, Schema $schema): Part
    {
        return $this->batched(
            $this->dice->pick([
                static fn() => $source,
                static fn() => $source->then('inferSchema', Part::dsl('infer_schema')->then(
                    'sampleSize',
                    Part::constant(5),
                )),
                static fn() => $source->then('withSchema', new Part($schema, 'as written')),
                static fn() => $source->then('withSchema', new Part($schema, 'as written')),
            ])(),
        );
    }

    /** Rows without what JSON cannot hold. */
    private function writable(Schema $schema): array
    {
        $rows = ($this->rows)($schema);
        array_walk_recursive($rows, static function (mixed &$value, int|string $column): void {
            $value = match (true) {
                is_string($value) && $column !== 'bytes' => mb_scrub($value, 'UTF-8'),
                is_float($value) && !is_finite($value) => 0.5,
                default => $value,
            };
        });

        return $rows;
    }

    private static function write(array $rows, Schema $schema, FileLoader $loader): void
    {
        data_frame(config_builder()->backend(new PhpBackend()))
            ->read(from_array($rows, $schema))
            ->write($loader)
            ->run();
    }
}
