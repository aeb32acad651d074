# The repository is its own tap. Homebrew clones it from the URL given to `brew tap`, and this
# formula builds that clone, so it names no host.
class PolicyGuard < Formula
  desc "Guard for coding agents that run unattended"
  license "MIT"
  head "file://#{File.dirname(__dir__)}", using: :git, branch: "main"

  depends_on "cmake" => :build
  depends_on "jansson" => :build
  depends_on "jsmn" => :build
  depends_on "lemon" => :build
  depends_on "libmd" => :build
  depends_on "re2c" => :build
  depends_on "xxhash" => :build

  def install
    system "cmake", "-S", ".", "-B", "build", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  def caveats
    "To guard your agents, and again after each upgrade, run: policyc install all"
  end

  test do
    system bin/"policyc", "init", "policy"
    system bin/"policyc", "build", "policy", "-o", "built"
    assert_match "deny: git.", shell_output("built/policy-guard check -- 'git push --force'", 2)
  end
end
