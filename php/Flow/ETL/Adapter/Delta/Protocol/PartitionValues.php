<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Preview;
use Flow\Types\Value\Temporal;

/**
 * The texts that the log has for the values of partition columns.
 *
 * @internal
 */
final class PartitionValues
{
    /** As Java and Rust spell them, and as PHP does. */
    private const NOT_FINITE = ['Infinity' => 'INF', 'inf' => 'INF', 'NaN' => 'NAN'];

    /** Equal for the files of one partition, however their writers spelled its values. */
    public static function key(Metadata $table, DataFile $file): string
    {
        $texts = self::of($table, $file);

        return serialize(array_map(static fn(Field $field): ?string => self::text($field, PartitionValue::fromText(
            $field->definition(),
            $texts[$field->name],
            $file->uri,
        )), $table->partitionFields));
    }

    /** @return array<array-key, ?string> by the names of the columns */
    public static function of(Metadata $table, DataFile $file): array
    {
        $texts = [];

        foreach ($table->partitionFields as $field) {
            $text = $file->partitionValues[$field->storedName] ?? '';
            $texts[$field->name] = match (true) {
                $text === '' => null,
                $field->kind === 'double', $field->kind === 'float' => strtr($text, self::NOT_FINITE),
                default => $text,
            };
        }

        return $texts;
    }

    /**
     * @param list<mixed> $physicals of the partition columns
     *
     * @return array<array-key, ?string> by stored name
     */
    public static function spelled(Metadata $table, array $physicals): array
    {
        $texts = [];

        foreach ($table->partitionFields as $position => $field) {
            /** @var scalar|null $physical */
            $physical = $physicals[$position];
            $text = self::text($field, $physical);
            $problem = match (true) {
                $text === null => $field->isNullable ? null : 'a null, but is not nullable',
                $text === '' => 'an empty string, which Delta would read back as null',
                !mb_check_encoding($text, 'UTF-8') => 'the text ' . Preview::of($text) . ', which is not UTF-8',
                is_int($physical) && !in_array($physical >> (($field->bits() ?? 64) - 1), [0, -1], true)
                    => "{$text}, which is out of the range of its type, {$field->kind}",
                default => null,
            };
            $texts[$field->storedName] = $problem === null
                ? $text
                : throw new WriteException(
                    "Cannot write to the Delta table \"{$table->uri}\": the partition column \"{$field->name}\" holds {$problem}. Replace that value.",
                );
        }

        return $texts;
    }

    private static function text(Field $field, mixed $physical): ?string
    {
        return match (true) {
            $physical === null => null,
            is_bool($physical) => $physical ? 'true' : 'false',
            is_float($physical) => strtr(Floats::literal($physical), ['NAN' => 'NaN', 'INF' => 'Infinity']),
            $field->kind === 'date' => Temporal::date((int) $physical)->format('Y-m-d'),
            $field->kind === 'timestamp' => Temporal::dateTime((int) $physical, Temporal::utc())->format(
                'Y-m-d\TH:i:s.u\Z',
            ),
            $field->kind === 'timestamp_ntz' => Temporal::dateTime((int) $physical, Temporal::utc())->format(
                'Y-m-d H:i:s.u',
            ),
            default => (string) $physical,
        };
    }
}
