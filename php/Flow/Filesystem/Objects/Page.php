<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

/**
 * What a listing has found. Here a key starts with a slash, which keeps PHP from taking one for a number.
 *
 * @internal
 */
final readonly class Page
{
    /**
     * @param array<string, StoredObject> $objects in the store's order
     * @param list<string> $directories
     * @param ?string $next set if there is more
     */
    public function __construct(
        public array $objects = [],
        public array $directories = [],
        public ?string $next = null,
    ) {}

    /**
     * @param string $prefix starts with a slash
     * @param bool $isLevel whether what lies below a further slash is given as a directory
     * @param ?int $most the listing may stop once it has so many names
     */
    public static function request(
        Client $client,
        string $prefix,
        bool $isLevel,
        ?int $most = null,
        ?string $next = null,
        ?string $after = null,
    ): Request {
        $prefix = substr($prefix, 1);

        return $client->start('list', $prefix, ['list' => [
            'prefix' => $prefix,
            'is_level' => $isLevel,
            'after' => $after,
            'next' => $next,
            'most' => $most,
        ]]);
    }

    public static function of(Request $request): self
    {
        /** @var array{objects: list<array{string, int, int, ?string}>, directories: list<string>, next: ?string} $found */
        $found = json_decode($request->bytes(), true, flags: JSON_THROW_ON_ERROR);
        $objects = [];

        foreach ($found['objects'] as [$key, $size, $modified, $tag]) {
            $objects["/{$key}"] = new StoredObject($size, $modified, $tag);
        }

        return new self(
            $objects,
            array_map(static fn(string $key): string => "/{$key}", $found['directories']),
            $found['next'],
        );
    }

    public function isEmpty(): bool
    {
        return $this->objects === [] && $this->directories === [];
    }

    /** Some stores list in no order, and then a part of a listing says nothing of any directory. */
    public function isSorted(): bool
    {
        $keys = array_keys($this->objects);
        sort($keys, SORT_STRING);

        return $keys === array_keys($this->objects);
    }
}
