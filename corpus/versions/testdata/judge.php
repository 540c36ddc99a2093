<?php
// Answers the cases on stdin with the classes of an installed Composer.
declare(strict_types=1);

use Composer\Composer;
use Composer\Package\Package;
use Composer\Package\Loader\RootPackageLoader;
use Composer\Package\Version\{VersionParser, VersionSelector};
use Composer\Repository\{ArrayRepository, RepositorySet};
use Composer\Semver\Constraint\Constraint;

if (!@include 'Composer/autoload.php') {
    exit(json_encode(['lacks' => "Composer's classes on PHP's include path"]));
}

/** @param Package[] $packages */
function choose(stdClass $case, array $packages): string
{
    $minimum = ['stable', 'RC', 'beta', 'alpha'][$case->stability];
    $set = new RepositorySet($minimum, RootPackageLoader::extractStabilityFlags(['acme/lib' => $case->range], $minimum, []));
    $set->addRepository(new ArrayRepository($packages));
    // The blank keeps the selector from taking the constraint "0" for none.
    $best = (new VersionSelector($set))->findBestCandidate('acme/lib', "$case->range ", $case->preferStable ? 'stable' : 'dev');
    return $best ? $best->getPrettyVersion() : '';
}

/** @return array<string, mixed> */
function judge(stdClass $case): array
{
    $parser = new VersionParser();
    try {
        $constraint = $parser->parseConstraints($case->range);
    } catch (UnexpectedValueException) {
        return ['valid' => false];
    }
    $packages = array_map(fn (stdClass $r): Package => new Package('acme/lib', $parser->normalize($r->version), $r->version), $case->releases);
    return [
        'valid' => true,
        'order' => array_map(fn (Package $p): int => version_compare($p->getVersion(), $packages[0]->getVersion()), $packages),
        'matches' => array_map(fn (Package $p): bool => $constraint->matches(new Constraint('==', $p->getVersion())), $packages),
        'chosen' => choose($case, $packages),
    ];
}

echo json_encode(['judge' => 'Composer ' . Composer::getVersion(), 'answers' => array_map('judge', json_decode(stream_get_contents(STDIN)))]);
