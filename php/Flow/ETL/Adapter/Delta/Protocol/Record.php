<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\ETL\Adapter\Delta\Exception\TableException;

/**
 * A JSON object of the log. A field that is asked for must have its type; null is the same as no field.
 *
 * @internal
 */
final readonly class Record
{
    /**
     * @param array<array-key, mixed> $values
     * @param string $place where in the table it stands, for errors
     */
    public function __construct(
        public array $values,
        public string $uri,
        private string $place,
    ) {}

    public static function decode(string $json, string $uri, string $place): self
    {
        /** @var mixed $values */
        $values = json_decode($json, true);

        return is_array($values)
            ? new self($values, $uri, $place)
            : throw TableException::damaged($uri, "{$place} is not a JSON object");
    }

    public function flag(string $name, bool $default): bool
    {
        /** @var mixed $value */
        $value = $this->values[$name] ?? $default;

        return is_bool($value) ? $value : throw $this->lacks($name, 'a boolean');
    }

    public function has(string $name): bool
    {
        return isset($this->values[$name]);
    }

    /** @return array<array-key, ?string> empty if there is none */
    public function map(string $name): array
    {
        return array_map(
            fn(mixed $text): ?string => $text === null || is_string($text)
                ? $text
                : throw $this->lacks($name, 'a map of strings'),
            $this->record($name)->values ?? [],
        );
    }

    public function number(string $name, ?int $default = null): int
    {
        /** @var mixed $value */
        $value = $this->values[$name] ?? $default;

        return is_int($value) ? $value : throw $this->lacks($name, 'an integer');
    }

    public function record(string $name): ?self
    {
        return $this->has($name) ? $this->within($name, $this->values[$name]) : null;
    }

    /** @return list<self> */
    public function records(string $name): array
    {
        $items = $this->within($name, $this->values[$name] ?? null)->values;

        return array_map(fn(mixed $item): self => $this->within($name, $item), array_values($items));
    }

    public function text(string $name, ?string $default = null): string
    {
        /** @var mixed $value */
        $value = $this->values[$name] ?? $default;

        return is_string($value) ? $value : throw $this->lacks($name, 'a string');
    }

    /** @return list<string> empty if there is none */
    public function texts(string $name): array
    {
        return array_map(
            fn(?string $text): string => $text ?? throw $this->lacks($name, 'a list of strings'),
            array_values($this->map($name)),
        );
    }

    /** @param array<string, mixed> $values in place of its own of these names */
    public function with(array $values): self
    {
        return new self(array_replace($this->values, $values), $this->uri, $this->place);
    }

    private function lacks(string $name, string $kind): TableException
    {
        return TableException::damaged($this->uri, "in {$this->place}, \"{$name}\" is missing or is not {$kind}");
    }

    private function within(string $name, mixed $values): self
    {
        return is_array($values)
            ? new self($values, $this->uri, $this->place)
            : throw $this->lacks($name, 'an object or a list');
    }
}
