<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use DateTimeImmutable;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Temporal;

/**
 * What the log says of the values in one file. Writers cut and round their bounds, so those are widened until they hold.
 *
 * @internal
 */
final readonly class FileStatistics
{
    /** More than a 32-bit float or a decimal loses on its way through JSON. */
    private const ROUNDING = 1e-6;

    public ?int $rows;

    /** @param array<array-key, mixed> $json */
    private function __construct(
        private array $json,
    ) {
        /** @var mixed $rows */
        $rows = $json['numRecords'] ?? null;
        $this->rows = is_int($rows) ? $rows : null;
    }

    /** What cannot be understood says nothing. */
    public static function parse(?string $text): self
    {
        /** @var mixed $json */
        $json = json_decode($text ?? '{}', true);

        return new self(is_array($json) ? $json : []);
    }

    /**
     * @param array{rows: int, columns: list<array{string, ?int, ?array{string, string}}>} $summary of a file's footer
     * @param array<array-key, Field> $fields those to give statistics for, by stored name
     */
    public static function spelled(array $summary, array $fields): string
    {
        [$least, $greatest, $nulls] = [[], [], []];

        foreach ($summary['columns'] as [$name, $nullCount, $bounds]) {
            if (!isset($fields[$name]) || $nullCount === null) {
                continue;
            }

            $key = self::quoted($name);
            $nulls[] = "{$key}:{$nullCount}";
            [$min, $max] = $bounds === null
                ? [null, null]
                : [self::bound($fields[$name], $bounds[0], false), self::bound($fields[$name], $bounds[1], true)];

            if ($min !== null && $max !== null) {
                $least[] = "{$key}:{$min}";
                $greatest[] = "{$key}:{$max}";
            }
        }

        // By hand, since a decimal is a number with more digits than json_encode() could be given.
        return sprintf(
            '{"numRecords":%d,"minValues":{%s},"maxValues":{%s},"nullCount":{%s}}',
            $summary['rows'],
            implode(',', $least),
            implode(',', $greatest),
            implode(',', $nulls),
        );
    }

    /** A physical value that none but NaN is above, with a float for a decimal; null if none is known. */
    public function max(Field $field): int|float|string|null
    {
        return self::widened($field, $this->value('maxValues', $field), 1);
    }

    public function mayHaveNulls(Field $field): bool
    {
        return $this->value('nullCount', $field) !== 0;
    }

    public function mayHaveValues(Field $field): bool
    {
        return $this->rows === null || $this->value('nullCount', $field) !== $this->rows;
    }

    /** As max(). */
    public function min(Field $field): int|float|string|null
    {
        return self::widened($field, $this->value('minValues', $field), -1);
    }

    /** @return ?string JSON */
    private static function bound(Field $field, string $text, bool $isMax): ?string
    {
        $type = $field->type();

        if ($type instanceof DecimalType) {
            return $type->cast(Decimals::parse("{$text}e-{$type->scale}"));
        }

        if ($type instanceof DateType || $type instanceof DateTimeType) {
            // The log has milliseconds. A bound that is rounded outwards holds for every reader.
            $moment = $type instanceof DateType
                ? Temporal::date((int) $text)
                : Temporal::dateTime(min((int) $text, PHP_INT_MAX - 999) + ($isMax ? 999 : 0), Temporal::utc());
            $spelled = $moment->format(
                ['date' => 'Y-m-d', 'timestamp' => 'Y-m-d\TH:i:s.v\Z'][$field->kind] ?? 'Y-m-d\TH:i:s.v',
            );

            return preg_match('/^(?!0000)\d{4}-/', $spelled) === 1 ? self::quoted($spelled) : null;
        }

        return match ($field->kind) {
            'string' => self::quoted($text),
            'boolean' => $text === '0' ? 'false' : 'true',
            'binary', 'void' => null,
            default => $text,
        };
    }

    /** Before 1900, writers differ on the calendar and on zones. */
    private static function moment(string $text): ?DateTimeImmutable
    {
        $pattern = '/^(?:19|[2-9]\d)\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)?)?$/D';
        $moment = preg_match($pattern, $text) === 1 ? date_create_immutable($text, Temporal::utc()) : false;

        return $moment === false ? null : $moment;
    }

    private static function quoted(string $text): string
    {
        return json_encode($text, JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE);
    }

    /** @param int $direction 1 for an upper bound, -1 for a lower one */
    private static function widened(Field $field, mixed $bound, int $direction): int|float|string|null
    {
        $kind = ColumnKind::of($field->type());
        $moment = is_string($bound) && ($kind === ColumnKind::Date || $kind === ColumnKind::DateTime)
            ? self::moment($bound)
            : null;

        return match ($kind) {
            ColumnKind::Integer => is_int($bound) ? $bound : null,
            ColumnKind::Float, ColumnKind::Decimal => (is_int($bound) || is_float($bound)) && is_finite($bound)
                ? $bound + ($direction * ((abs($bound) * self::ROUNDING) + 1e-44))
                : null,
            // A long text is cut, and some writers then add a character that they take for the last of all.
            ColumnKind::String => match (true) {
                !is_string($bound) => null,
                $direction < 0 => $bound,
                default => (string) preg_replace('/[\x{7F}\x{FFFD}\x{10FFFF}]$/Du', '', $bound) . "\xFF",
            },
            ColumnKind::Date => $moment === null ? null : Temporal::days($moment),
            ColumnKind::DateTime => $moment === null ? null : Temporal::micros($moment) + ($direction * 999),
            default => null,
        };
    }

    private function value(string $statistic, Field $field): mixed
    {
        /** @var mixed $values */
        $values = $this->json[$statistic] ?? null;

        return is_array($values) && $field->children === [] ? $values[$field->storedName] ?? null : null;
    }
}
