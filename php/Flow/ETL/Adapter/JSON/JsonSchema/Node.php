<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Value\Preview;
use Throwable;

/**
 * One schema within a document, and how it was reached.
 *
 * @internal
 */
final class Node
{
    /**
     * @param array<array-key, mixed> $keywords
     * @param string $document the address that it was loaded from
     * @param string $base what its references are relative to, which `$id` may have changed
     * @param array<string, true> $trail the places that references have led to on the way here
     */
    private function __construct(
        public readonly array $keywords,
        public readonly string $document,
        public readonly string $base,
        private readonly string $pointer,
        public readonly array $trail,
    ) {}

    public static function root(mixed $schema, string $document): self
    {
        return (new self([], $document, $document, '', ["{$document}#" => true]))->holding($schema, '');
    }

    public function has(string $keyword): bool
    {
        return array_key_exists($keyword, $this->keywords);
    }

    public function text(string $keyword): ?string
    {
        return is_string($this->keywords[$keyword] ?? null) ? $this->keywords[$keyword] : null;
    }

    /** @return array<array-key, mixed> none if the keyword is absent */
    public function values(string $keyword): array
    {
        /** @var mixed $values */
        $values = $this->keywords[$keyword] ?? [];

        return is_array($values)
            ? $values
            : throw $this->fault("\"{$keyword}\" must be an array or an object, but is " . Preview::of($values));
    }

    /** The schema under a keyword such as `items`. */
    public function child(string $keyword): ?self
    {
        return $this->has($keyword) ? $this->holding($this->keywords[$keyword], self::step($keyword)) : null;
    }

    /** @return array<array-key, self> the schemas under a keyword such as `properties` or `anyOf` */
    public function children(string $keyword): array
    {
        $children = [];

        /** @var mixed $schema */
        foreach ($this->values($keyword) as $name => $schema) {
            $children[$name] = $this->holding($schema, self::step($keyword) . self::step((string) $name));
        }

        return $children;
    }

    /** What a JSON pointer names from here. */
    public function at(string $pointer): ?self
    {
        $node = $this;

        foreach (array_slice(explode('/', $pointer), 1) as $step) {
            $node = $node?->child(strtr($step, ['~1' => '/', '~0' => '~']));
        }

        return $node;
    }

    /** Null if the reference leads back to a schema that contains it. */
    public function reachedFrom(self $reference): ?self
    {
        $place = "{$this->document}#{$this->pointer}";

        return isset($reference->trail[$place])
            ? null
            : new self(
                $this->keywords,
                $this->document,
                $this->base,
                $this->pointer,
                $reference->trail + [$place => true],
            );
    }

    public function fault(string $problem, ?Throwable $cause = null): InvalidArgumentException
    {
        // A document that was given as it is stands in the working directory, and has no name.
        $name = str_ends_with($this->document, '/') ? '' : rawurldecode($this->document);

        return new InvalidArgumentException(
            "Cannot read the JSON Schema at \"{$name}#{$this->pointer}\": {$problem}.",
            previous: $cause,
        );
    }

    private function holding(mixed $schema, string $steps): self
    {
        $keywords = match (true) {
            is_array($schema) => $schema,
            is_bool($schema) => $schema ? [] : ['enum' => []],
            default => null,
        };
        $base = is_string($keywords['$id'] ?? null)
            ? Uri::split(Uri::resolve($this->base, $keywords['$id']))[0]
            : $this->base;
        $node = new self($keywords ?? [], $this->document, $base, $this->pointer . $steps, $this->trail);

        return $keywords === null
            ? throw $node->fault('a schema is an object or a boolean, but this is ' . Preview::of($schema))
            : $node;
    }

    private static function step(string $name): string
    {
        return '/' . strtr($name, ['~' => '~0', '/' => '~1']);
    }
}
