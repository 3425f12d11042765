<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

/**
 * The values of one statement, which travel beside its text.
 *
 * @internal
 */
final class Arguments
{
    /** @var array<string, int|string> */
    private array $values = [];

    /** @var array<string, string> */
    private array $names = [];

    /**
     * Equal values share a marker, so equal expressions have equal texts.
     *
     * @param int|string $value a BIGINT, or a STRING of valid UTF-8
     */
    public function add(int|string $value): string
    {
        $key = get_debug_type($value) . ":{$value}";
        $this->names[$key] ??= 'p' . (count($this->values) + 1);
        $name = $this->names[$key];
        $this->values[$name] = $value;

        return ":{$name}";
    }

    /** @return array<string, int|string> by name, without the colon */
    public function values(): array
    {
        return $this->values;
    }
}
