<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

/** @internal */
final class Statement
{
    /** @param array<string, int|string> $arguments */
    public function __construct(
        public readonly string $sql,
        public readonly array $arguments,
    ) {}

    /** @return list<string> for `explain()` */
    public function lines(string $title): array
    {
        $values = array_map(
            static fn(string $name, int|string $value): string => (
                ":{$name} = " . (string) json_encode($value, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES)
            ),
            array_keys($this->arguments),
            $this->arguments,
        );

        return [
            "{$title}:",
            ...array_map(static fn(string $line): string => "   {$line}", explode("\n", $this->sql)),
            ...($values === [] ? [] : ['Arguments: ' . implode(', ', $values)]),
        ];
    }
}
