<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateTimeInterface;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Parquet\Option;
use Flow\Parquet\Options;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use Flow\Types\Types;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;

abstract class ParquetTestCase extends FlowTestCase
{
    protected function setUp(): void
    {
        self::requireExtension();
    }

    protected static function options(array $values): Options
    {
        $options = Options::default();

        foreach ($values as $name => $value) {
            $options->set(constant(Option::class . "::{$name}"), $value);
        }

        return $options;
    }

    /** Text for what `===` would misjudge: NaN, the sign of zero and objects. */
    protected static function plain(mixed $value): mixed
    {
        return match (true) {
            is_array($value) => array_map(self::plain(...), $value),
            is_float($value) => 'float ' . var_export($value, true),
            $value instanceof DateTimeInterface => $value->format('Y-m-d H:i:s.u e'),
            is_object($value) => serialize($value),
            default => $value,
        };
    }

    protected static function read(string|Extractor $source): DataFrame
    {
        return self::flow()->read(is_string($source) ? from_parquet($source) : $source);
    }

    protected static function rows(string|Extractor $source): array
    {
        return self::read($source)->fetch()->toArray();
    }

    /** @return array<string, string> with a question mark before a nullable type */
    protected static function types(string|Extractor $source): array
    {
        return array_map(
            static fn(Definition $column): string => ($column->isNullable() ? '?' : '') . $column->type()->toString(),
            self::read($source)->schema()->definitions(),
        );
    }

    /** A file of one column, `value`. */
    protected function column(string $name, Type $type, array $values, array $options = []): string
    {
        return $this->parquet(
            $name,
            array_map(static fn(mixed $value): array => ['value' => $value], $values),
            schema(definition_from_type('value', Types::bare($type), Types::isNullable($type))),
            $options,
        );
    }

    /** @param array<string, int|bool> $options by the name of their case */
    protected function parquet(
        string $name,
        array $rows,
        ?Schema $schema = null,
        array $options = [],
        Compressions $codec = Compressions::SNAPPY,
    ): string {
        $path = $this->path("{$name}.parquet");
        self::read(from_array($rows, $schema))
            ->write(to_parquet($path, self::options($options), $codec))
            ->run();

        return $path;
    }
}
