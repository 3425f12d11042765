<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Closure;

/**
 * What is known of a bucket's keys, as directories and files. It asks the store only for what no earlier answer tells,
 * and for many directories in one round. A key starts with a slash, and the top is the empty string.
 *
 * @internal
 */
final class Inventory
{
    /** The names in one answer, and the requests in one round. */
    private const PAGE = 1000;
    private const ROUND = 64;

    /** Enough of the first keys for the files that give a schema. */
    private const GLANCE = 32;

    /** @var ?Closure(array<string, StoredObject>): void is given a directory's first objects while the rest is listed */
    public ?Closure $onFirst = null;

    /** @var array<string, bool> */
    private array $directories = [];

    /** @var array<string, array{list<string>, list<string>}> file names and directory names */
    private array $levels = [];

    /** @var array<string, ?StoredObject> */
    private array $objects = [];

    public function __construct(
        private readonly Client $client,
    ) {}

    public static function parent(string $key): string
    {
        return substr($key, 0, (int) strrpos($key, '/'));
    }

    public function assume(string $key, StoredObject $object): void
    {
        $this->objects[$key] = $object;
    }

    public function isDirectory(string $key): bool
    {
        $this->probe([$key]);

        return $key === '' || ($this->directories[$key] ?? false);
    }

    /** @return array{list<string>, list<string>} */
    public function level(string $directory): array
    {
        $this->readLevels([$directory]);

        return $this->levels[$directory] ?? [[], []];
    }

    public function object(string $key): ?StoredObject
    {
        if ($key !== '' && !array_key_exists($key, $this->objects) && !$this->isSettled($key)) {
            $json = $this->client->start('look for', substr($key, 1), ['head' => substr($key, 1)])->bytesIfThere();
            /** @var ?array{string, int, int, ?string} $facts */
            $facts = json_decode($json ?? 'null', true, flags: JSON_THROW_ON_ERROR);
            $this->objects[$key] = $facts === null ? null : new StoredObject($facts[1], $facts[2], $facts[3]);
        }

        return $this->objects[$key] ?? null;
    }

    /** @param list<string> $keys finds out which of them are directories */
    public function probe(array $keys): void
    {
        $this->noteProbes($this->probes($keys));
    }

    /** @param list<string> $directories */
    public function readLevels(array $directories): void
    {
        $unread = $this->unread($directories);
        $unread = count($unread) > self::ROUND ? $this->sweep($unread) : $unread;
        $requests = array_map(fn(string $key): Request => Page::request($this->client, "{$key}/", true), $unread);

        foreach ($requests as $place => $request) {
            $this->noteLevel($unread[$place], Page::of($request));
        }
    }

    /** A path with no wildcard: all that is below it, or else the files beside it that start as its name does. */
    public function readName(string $key): void
    {
        $parent = self::parent($key);
        $stem = explode('.', substr($key, strlen($parent) + 1))[0];
        $onFirst = str_contains(basename($key), '.') ? null : $this->onFirst;
        $glance = $onFirst === null ? null : Page::request($this->client, "{$key}/", false, self::GLANCE);
        $tree = Page::request($this->client, "{$key}/", false);
        $beside = $key === '' ? null : Page::request($this->client, "{$parent}/{$stem}", true);

        try {
            if ($onFirst !== null && $glance !== null) {
                $onFirst(Page::of($glance)->objects);
            }

            $this->noteTree($key, Page::of($tree));
            $page = $beside === null || $this->directories[$key] ? null : Page::of($beside);
        } catch (RequestException $failure) {
            // One may be allowed to read an object but not to list. If neither, only the listing's answer says why.
            try {
                $object = $failure->kind === 'denied' ? $this->object($key) : null;
            } catch (RequestException) {
                $object = null;
            }

            $page = new Page([$key => $object ?? throw $failure]);
        }

        if ($page !== null) {
            $this->noteLevel($parent, $page);
        }
    }

    /**
     * Takes the names that start so for all that a directory holds.
     *
     * @param list<string> $others subdirectories that count too, if they are there
     * @param bool $glances whether to fetch the first keys below them as well
     */
    public function readStart(string $directory, string $start, array $others = [], bool $glances = false): void
    {
        $level = Page::request($this->client, "{$directory}/{$start}", true);
        $glance = $glances ? Page::request($this->client, "{$directory}/{$start}", false, self::GLANCE) : null;
        $others = array_map(static fn(string $name): string => "{$directory}/{$name}", $start === '' ? [] : $others);
        $probes = $this->probes($others);
        $page = Page::of($level);
        $this->noteProbes($probes);
        $subdirectories = array_unique([...$page->directories, ...array_filter($others, $this->isDirectory(...))]);

        if ($glance !== null) {
            $this->noteTree($directory, Page::of($glance));
        }

        $this->noteLevel($directory, new Page($page->objects, array_values($subdirectories)));
    }

    public function readTree(string $directory): void
    {
        $this->noteTree($directory, Page::of(Page::request($this->client, "{$directory}/", false)));
    }

    /** Whether the levels that have been read tell all about this key. */
    private function isSettled(string $key): bool
    {
        for ($child = $key; $child !== ''; $child = $parent) {
            $parent = self::parent($child);

            if (isset($this->levels[$parent])) {
                return $child === $key || !($this->directories[$child] ?? false);
            }
        }

        return false;
    }

    private function noteLevel(string $directory, Page $page): void
    {
        $name = static fn(string $key): string => substr($key, strlen($directory) + 1);

        foreach ($page->objects as $key => $object) {
            $this->objects[$key] ??= $object;
        }

        $this->directories[$directory] = !$page->isEmpty();

        foreach ($page->directories as $key) {
            $this->directories[$key] = true;
        }

        $this->levels[$directory] = [
            array_map($name, array_keys($page->objects)),
            array_map($name, $page->directories),
        ];
    }

    /** @param array<string, Request> $probes */
    private function noteProbes(array $probes): void
    {
        foreach ($probes as $key => $request) {
            $this->directories[$key] = !Page::of($request)->isEmpty();
        }
    }

    /** @param Page $page the first keys below a directory, or all */
    private function noteTree(string $top, Page $page): void
    {
        /** @var array<string, array{list<string>, list<string>}> $levels */
        [$levels, $seen] = [[$top => [[], []]], [$top => !$page->isEmpty()]];

        foreach (array_keys($page->objects) as $key) {
            for ($child = self::parent($key); !isset($seen[$child]); $child = self::parent($child)) {
                $seen[$child] = true;
                $levels[$child] ??= [[], []];
                $levels[self::parent($child)] ??= [[], []];
                $levels[self::parent($child)][1][] = substr($child, (int) strrpos($child, '/') + 1);
            }
        }

        foreach ($page->objects as $key => $object) {
            // Consoles make an empty object for a folder, which is listed here without its slash.
            if ($object->size > 0 || !isset($seen[$key])) {
                $levels[self::parent($key)][0][] = substr($key, (int) strrpos($key, '/') + 1);
                $this->objects[$key] ??= $object;
            }
        }

        // The directories around the last key may go on in the next page.
        for (
            $open = $page->next === null ? $top : (string) array_key_last($page->objects);
            strlen($open) > strlen($top);
        ) {
            unset($levels[$open], $levels[$top]);
            $open = self::parent($open);
        }

        $this->directories = $seen + $this->directories;
        $this->levels += $page->next === null || $page->isSorted() ? $levels : [];
    }

    /**
     * @param list<string> $keys
     *
     * @return array<string, Request>
     */
    private function probes(array $keys): array
    {
        $probes = [];

        foreach ($keys as $key) {
            if ($key !== '' && !isset($this->directories[$key]) && !$this->isSettled($key)) {
                $probes[$key] = Page::request($this->client, "{$key}/", false, 2);
            }
        }

        return $probes;
    }

    /**
     * Lists all keys below the directories' common parent, for as long as a page settles more of them than a round of
     * their own listings would.
     *
     * @param list<string> $unread
     *
     * @return list<string> those that are left
     */
    private function sweep(array $unread): array
    {
        sort($unread, SORT_STRING);
        [$first, $last] = [$unread[0], $unread[count($unread) - 1]];
        $top = self::parent(substr($first, 0, strspn($first ^ $last, "\0")));
        $page = new Page();

        do {
            $before = count($unread);
            $more = Page::of(Page::request($this->client, "{$top}/", false, self::PAGE, $page->next));
            $page = new Page($page->objects + $more->objects, next: $more->next);
            $this->noteTree($top, $page);
            $unread = $this->unread($unread);
        } while (
            $page->next !== null
            && count($unread) > self::ROUND
            && ($before - count($unread)) > self::ROUND
            && count($page->objects) < (20 * self::PAGE)
        );

        return $unread;
    }

    /**
     * @param list<string> $directories
     *
     * @return list<string>
     */
    private function unread(array $directories): array
    {
        return array_values(array_filter(
            array_unique($directories),
            fn(string $key): bool => (
                !isset($this->levels[$key])
                && ($this->directories[$key] ?? !$this->isSettled($key))
            ),
        ));
    }
}
