<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use PhpToken;
use ReflectionClass;
use ReflectionFunction;
use ReflectionMethod;
use ReflectionProperty;

/** Finds the internal names of a library in places that are meant for its users. */
final class Leaks
{
    /** @var array<string, true> by full name */
    private array $symbols = [];

    /** @var array<string, true> by the short name that the manual calls them by */
    private array $functions = [];

    /** @var array<string, bool> for each member name of the public classes, whether it is internal in all of them */
    private array $members = [];

    /**
     * @param list<ReflectionFunction> $functions
     * @param list<ReflectionClass> $classes
     */
    public function __construct(array $functions, array $classes)
    {
        foreach (array_filter($functions, Visibility::isMarked(...)) as $function) {
            $this->symbols[$function->name] = true;
            $this->functions[$function->getShortName()] = true;
        }

        foreach ($classes as $class) {
            if (Visibility::isMarked($class)) {
                $this->symbols[$class->name] = true;

                continue;
            }

            foreach (Visibility::members($class) as $member) {
                $name = $member->name . ($member instanceof ReflectionMethod ? '()' : '');
                $isPublic = Visibility::isPublic($class, $member);
                $this->members[$name] = ($this->members[$name] ?? true) && !$isPublic;

                if (!$isPublic) {
                    $sigil = $member instanceof ReflectionProperty ? '$' : '';
                    $this->symbols["{$class->name}::{$sigil}{$member->name}"] = true;
                }
            }
        }
    }

    public static function ofLibrary(): self
    {
        $leaks = new self(Library::functions(), Library::classes());

        // The extension may be absent, so its public methods are taken from the stubs.
        foreach (array_map(file_get_contents(...), glob(__DIR__ . '/../../stubs/Flow/Native/*.php')) as $stub) {
            $parts = preg_split('/ function (\w+)/', $stub, flags: PREG_SPLIT_DELIM_CAPTURE);

            for ($at = 1; !str_contains($parts[0], '@internal') && isset($parts[$at]); $at += 2) {
                if (!str_contains($parts[$at - 1], '@internal')) {
                    $leaks->members["{$parts[$at]}()"] = false;
                }
            }
        }

        return $leaks;
    }

    /** @return list<string> the internal classes and members that a text names in full */
    public function inText(string $text): array
    {
        $names = [];
        preg_match_all('/\b(Flow(?:\\\\\w+)+)(?:::\$?\w+)?/', $text, $names);

        return array_values(array_unique(array_filter(
            [...$names[1], ...$names[0]],
            fn(string $name): bool => isset($this->symbols[$name]),
        )));
    }

    /**
     * A member is judged by its name alone, since the type of what stands before `->` is not known.
     *
     * @return list<string>
     */
    public function inCode(string $code): array
    {
        $words = array_values(array_filter(
            PhpToken::tokenize(str_contains($code, '<?php') ? $code : "<?php {$code}"),
            static fn(PhpToken $word): bool => !$word->isIgnorable(),
        ));
        $imports = self::imports($code);
        $found = $this->inText(implode(' ', [$code, ...$imports]));

        foreach ($words as $at => $word) {
            $before = $words[$at - 1] ?? $word;
            $call = ($words[$at + 1] ?? $word)->is('(') ? '()' : '';

            if ($before->is([T_OBJECT_OPERATOR, T_NULLSAFE_OBJECT_OPERATOR, T_DOUBLE_COLON])) {
                // The example's own class, PDO and Laravel's facade.
                $isOther = $words[$at - 2]->is(['$this', 'self', '$pdo', 'DB']);
                $found[] = !$isOther && ($this->members[$word->text . $call] ?? false) ? $word->text . $call : null;
            } elseif ($word->is([T_STRING, T_NAME_QUALIFIED])) {
                $first = explode('\\', $word->text)[0];
                $name = ($imports[$first] ?? $first) . substr($word->text, strlen($first));
                $suffix = $before->is(T_NEW) ? '::__construct' : '';
                array_push($found, ...$this->inText($name . $suffix));
                $found[] = $call !== '' && isset($this->functions[$name]) ? "{$name}()" : null;
            }
        }

        return array_values(array_unique(array_filter($found)));
    }

    /** @return array<string, string> full names by the name that the code uses */
    private static function imports(string $code): array
    {
        $statements = [];
        preg_match_all('/^use (?:function )?([\w\\\\]*\\\\)\{?([^;}]+)/m', $code, $statements, PREG_SET_ORDER);
        $imports = [];

        foreach ($statements as [, $prefix, $list]) {
            foreach (preg_split('/\s*,\s*/', trim($list), flags: PREG_SPLIT_NO_EMPTY) as $item) {
                $parts = preg_split('/ as |\\\\/', $item);
                $imports[end($parts)] = $prefix . explode(' ', $item)[0];
            }
        }

        return $imports;
    }
}
