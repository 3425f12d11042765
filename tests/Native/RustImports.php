<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

/** Which module of a crate uses which. A module is named by its path, such as `crate::values::batch`. */
final class RustImports
{
    /** @var array<string, list<string>> the paths that each module mentions, from the crate's root */
    private array $paths = [];

    /** @var array<string, string> what each imported name, such as `crate::values::Batch`, stands for */
    private array $aliases = [];

    /** @param array<string, string> $sources by module */
    public function __construct(array $sources)
    {
        foreach ($sources as $module => $source) {
            // Left out: tests, comments, and what an inline module takes from its own file.
            $code = (string) preg_replace(
                ['~^#\[cfg\(test\)\]\nmod \w+ \{.*~ms', '~^\s*//.*~m', '~^ +use super::[^;]*;~m'],
                '',
                $source,
            );

            // Innermost first: `a::{b, c}` becomes `a::b a::c`.
            do {
                $code = (string) preg_replace_callback(
                    '/([\w:]+::)\{([\w:,*\s]*)\}/',
                    static fn(array $group): string => (string) preg_replace('/[\w:]+/', "{$group[1]}$0", $group[2]),
                    $code,
                    count: $groups,
                );
            } while ($groups > 0);

            preg_match_all('/(?<![\w:])(?!pub\()\w+(?:::\w+)+/', $code, $mentions);
            preg_match_all('/^(?:pub(?:\(\w+\))? )?use ([^;]+);/m', $code, $imports);
            preg_match_all('/\w+(?:::\w+)+/', implode(' ', $imports[1]), $imported);
            $this->paths[$module] = array_map(static fn(string $path) => self::absolute($module, $path), $mentions[0]);

            foreach ($imported[0] as $path) {
                $this->aliases[$module . strrchr($path, ':')] = self::absolute($module, $path);
            }
        }
    }

    /** @return array<string, list<string>> between the entries of each folder. `x::mod` is the folder's own file */
    public function betweenNeighbours(): array
    {
        $uses = [];

        foreach ($this->paths as $module => $paths) {
            foreach ($paths as $path) {
                [$from, $to] = [explode('::', "{$module}::mod"), explode('::', "{$this->definer($path)}::mod")];

                if ($from === $to) {
                    continue;
                }

                $depth = (int) array_key_first(array_diff_assoc($from, $to)) + 1;
                $uses[implode('::', array_slice($from, 0, $depth))][] = implode('::', array_slice($to, 0, $depth));
            }
        }

        return array_map(static fn(array $used): array => array_values(array_unique($used)), $uses);
    }

    /** @return list<string> for each entry on a cycle, the shortest way back to it */
    public function cycles(): array
    {
        [$uses, $cycles] = [$this->betweenNeighbours(), []];

        foreach (array_keys($uses) as $start) {
            [$ways, $queue] = [[], [[$start, $start]]];

            while (($next = array_shift($queue)) !== null) {
                foreach (array_diff($uses[$next[0]] ?? [], array_keys($ways)) as $used) {
                    $ways[$used] = "{$next[1]} -> {$used}";
                    $queue[] = [$used, $ways[$used]];
                }
            }

            $cycles[] = $ways[$start] ?? '';
        }

        return array_values(array_filter($cycles));
    }

    /** A name of another crate ends up inside the module that mentions it, where it does no harm. */
    private static function absolute(string $module, string $path): string
    {
        $path = str_starts_with($path, 'crate::') ? $path : str_replace('::self', '', "{$module}::{$path}");

        do {
            $path = (string) preg_replace('/::\w+::super\b/', '', $path, 1, $steps);
        } while ($steps > 0);

        return $path;
    }

    /** The module that defines what a path names, through any re-exports. */
    private function definer(string $path): string
    {
        $names = explode('::', $path);
        $module = array_shift($names);

        foreach ($names as $position => $name) {
            if (!isset($this->paths["{$module}::{$name}"])) {
                $target = $this->aliases["{$module}:{$name}"] ?? null;

                return (
                    $target === null || str_starts_with($target, "{$module}::{$name}")
                        ? $module
                        : $this->definer(implode('::', [$target, ...array_slice($names, $position + 1)]))
                );
            }

            $module .= "::{$name}";
        }

        return $module;
    }
}
