<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use DateTimeInterface;
use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;
use JsonException;

/**
 * Physical values as JSON text, a column at a time. A decimal is a string, since most readers would round a number.
 * Binary is a base64 string, and json is embedded as it is stored.
 *
 * @internal
 */
final readonly class ValueWriter
{
    private int $flags;

    public function __construct(
        private WriteOptions $options,
    ) {
        $this->flags = ($options->flags | JSON_THROW_ON_ERROR) & ~JSON_PARTIAL_OUTPUT_ON_ERROR;
    }

    /**
     * @param list<mixed> $physicals
     * @return list<string>
     * @throws JsonException for NaN, an infinity, or text that is not UTF-8
     */
    public function column(Type $type, array $physicals): array
    {
        $nulls = array_fill_keys(array_keys($physicals, null, true), 'null');

        if ($nulls === []) {
            return $this->present(Types::bare($type), $physicals);
        }

        $present = array_diff_key($physicals, $nulls);
        $texts = array_combine(array_keys($present), $this->present(Types::bare($type), array_values($present)));

        /** @var list<string> */
        return array_replace($physicals, $nulls, $texts);
    }

    /**
     * @param array<array-key, list<string>> $members the texts of each member, by name
     * @return list<string>
     */
    public function objects(array $members, int $count): array
    {
        $objects = array_fill(0, max($count, 0), '{');
        $comma = '';

        foreach ($members as $name => $texts) {
            $prefix = $comma . $this->name($name);
            $comma = ',';

            foreach ($texts as $row => $text) {
                $objects[$row] .= $prefix . $text;
            }
        }

        return array_values(array_map(static fn(string $object): string => $object . '}', $objects));
    }

    /** With its colon. */
    public function name(int|string $name): string
    {
        return (string) json_encode((string) $name, $this->flags & ~JSON_NUMERIC_CHECK) . ':';
    }

    /**
     * @param list<mixed> $physicals without nulls
     * @return list<string>
     */
    private function present(Type $type, array $physicals): array
    {
        if ($type instanceof ListType || $type instanceof MapType || $type instanceof StructureType) {
            /** @var list<array<array-key, mixed>> $physicals */
            return $type instanceof StructureType
                ? $this->structures($type, $physicals)
                : $this->containers($type, $physicals);
        }

        /** @var list<int> $integers */
        $integers = $physicals;
        /** @var list<string> $strings */
        $strings = $physicals;

        return match (ColumnKind::of($type)) {
            ColumnKind::Integer, ColumnKind::Time => array_map(strval(...), $integers),
            ColumnKind::Float => $this->floats($physicals),
            ColumnKind::Json => array_map(JsonText::onOneLine(...), $strings),
            ColumnKind::Binary => $this->encoded(array_map(base64_encode(...), $strings)),
            ColumnKind::Uuid, ColumnKind::Date => $this->encoded(CellText::column(
                $type,
                $physicals,
                dateFormat: $this->options->dateFormat,
            )),
            default => $this->encoded($type instanceof DateTimeType ? $this->dateTimes($type, $integers) : $physicals),
        };
    }

    /**
     * @param list<mixed> $values
     * @return list<string>
     */
    private function encoded(array $values): array
    {
        $texts = [];

        /** @var mixed $value */
        foreach ($values as $value) {
            $texts[] = (string) \json_encode($value, $this->flags);
        }

        return $texts;
    }

    /**
     * json_encode() would round them to the serialize_precision setting.
     *
     * @param list<mixed> $values
     * @return list<string>
     */
    private function floats(array $values): array
    {
        $keepsPoint = $this->options->has(JSON_PRESERVE_ZERO_FRACTION);
        $texts = [];

        /** @var float $value */
        foreach ($values as $value) {
            $texts[] = match (true) {
                !\is_finite($value) => throw new JsonException('JSON has no NaN or infinity', JSON_ERROR_INF_OR_NAN),
                $keepsPoint => CellText::float($value),
                default => \sprintf('%.*h', -1, $value),
            };
        }

        return $texts;
    }

    /**
     * The default format keeps the instant: it gains a fraction where there is one, and falls back
     * to UTC where the zone's offset has seconds, as local mean times do.
     *
     * @param list<int> $values
     * @return list<string>
     */
    private function dateTimes(DateTimeType $type, array $values): array
    {
        $format = $this->options->dateTimeFormat;
        $texts = [];

        foreach ($values as $micros) {
            $moment = Temporal::dateTime($micros, $type->zone());

            if ($format === DateTimeInterface::ATOM) {
                $moment = ($moment->getOffset() % 60) === 0 ? $moment : $moment->setTimezone(Temporal::utc());
                $texts[] = $moment->format(($micros % 1_000_000) === 0 ? $format : 'Y-m-d\TH:i:s.uP');
            } else {
                $texts[] = $moment->format($format);
            }
        }

        return $texts;
    }

    /**
     * @param list<array<array-key, mixed>> $structures
     * @return list<string>
     */
    private function structures(StructureType $type, array $structures): array
    {
        $members = [];

        foreach ($type->elements() as $name => $field) {
            $members[$name] = $this->column($field, array_values(array_column($structures, count($members))));
        }

        return $this->objects($members, count($structures));
    }

    /**
     * @param list<array<array-key, mixed>> $containers
     * @return list<string>
     */
    private function containers(ListType|MapType $type, array $containers): array
    {
        $isObject = $type instanceof MapType || $this->options->has(JSON_FORCE_OBJECT);
        $flat = $this->column(
            $type instanceof MapType ? $type->value() : $type->element(),
            array_merge(...array_map(array_values(...), $containers)),
        );
        $texts = [];
        $next = 0;

        foreach ($containers as $container) {
            $members = [];

            foreach (\array_keys($container) as $key) {
                $members[] = ($isObject ? $this->name($key) : '') . $flat[$next++];
            }

            $texts[] = $isObject ? '{' . \implode(',', $members) . '}' : '[' . \implode(',', $members) . ']';
        }

        return $texts;
    }
}
