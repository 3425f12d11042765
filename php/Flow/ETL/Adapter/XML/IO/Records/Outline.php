<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

use Flow\ETL\Foundation\NearNames;

/** @internal Tells a path that is wrong from a document that has no rows, by the elements that it has in their place. */
final class Outline
{
    private const MOST_PATHS = 1000;

    /** @var array<array-key, int> how many elements each path has that hold others */
    private array $counts = [];

    /** @param list<Element> $open from the root down to one that ends */
    public function add(array $open, bool $hasChildren): void
    {
        $path = implode('/', array_map(static fn(Element $element): string => $element->name, $open));

        if (isset($this->counts[$path]) || count($this->counts) < self::MOST_PATHS || count($open) === 1) {
            $this->counts[$path] = ($this->counts[$path] ?? 0) + (int) $hasChildren;
        }
    }

    /**
     * @param list<string> $wanted
     * @return ?string null if the document may well have no rows
     */
    public function meant(array $wanted): ?string
    {
        $paths = array_map(strval(...), array_keys($this->counts));
        [$whole, $last] = [implode('/', $wanted), $wanted[count($wanted) - 1]];
        usort(
            $paths,
            static fn(string $one, string $other): int => substr_count($one, '/') <=> substr_count($other, '/'),
        );
        $others = array_filter($paths, static fn(string $path): bool => !str_starts_with($whole, "{$path}/"));
        $isNamed = static fn(string $path): bool => (
            basename(strtr($path, ':', '/')) === basename(strtr($last, ':', '/'))
            || NearNames::meant($last, [basename($path)]) !== null
        );

        return (
            [
                ...array_filter($others, $isNamed),
                ...array_filter($others, fn(string $path): bool => $this->counts[$path] > 1),
                ...($paths[0] === $wanted[0] ? [] : array_reverse(array_slice($paths, 0, 2))),
            ][0] ?? null
        );
    }
}
